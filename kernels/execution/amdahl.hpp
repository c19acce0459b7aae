#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include <warpmark/span.hpp>

#include "kernels/support/busy_work.hpp"

namespace warpmark::amdahl {

/// One such block keeps a multiprocessor busy, so the blocks of a launch count the processors that it uses.
inline constexpr int kThreads = 1024;

/// out = work(in). One processor does the first `serial` items, and then all share the rest.
void run_in_two_parts(const float* in, DeviceSpan<float> out, BusyWork work, std::size_t serial, unsigned processors,
                      cudaStream_t stream);

inline constexpr std::size_t kTableBytes = 512 * kKiB;  // Twice the largest L1. A sixteenth fits the smallest.
inline constexpr int kLaps = 1024;

/// Each block goes `kLaps` times over its share of the table, and each thread sums every `kThreads`th 16 bytes of that.
/// `sums` has one for each thread of a power of two of blocks, up to 32.
void sum_shares(DeviceSpan<const float> table, DeviceSpan<float> sums, cudaStream_t stream);

}  // namespace warpmark::amdahl
