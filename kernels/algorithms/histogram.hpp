#pragma once

#include <cuda_runtime_api.h>

#include <warpmark/random_values.hpp>

#include "kernels/support/workspace.hpp"

namespace warpmark::histogram {

enum class Method { kGlobalAtomics, kPrivate, kPerLane, kCluster, kCub };

/// counts[v] = how many samples are v. `T` has 8 or 16 bits, and every sample is less than `counts.size`. Throws
/// `CannotRun` if the method's counters do not fit in shared memory.
template <typename T>
void count(Method method, DeviceSpan<const T> samples, DeviceSpan<unsigned> counts, Workspace& workspace,
           cudaStream_t stream);

/// samples[i] = random(i). `Random<T>` could not give the largest `T`.
template <typename T>
void draw(DeviceSpan<T> samples, Random<unsigned> random);

}  // namespace warpmark::histogram
