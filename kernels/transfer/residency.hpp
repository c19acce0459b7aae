#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include <warpmark/span.hpp>

namespace warpmark::residency {

/// A step with only this much parallelism: the running sum down each column of an array this wide.
inline constexpr std::size_t kColumns = 64;

void running_sums_on_card(DeviceSpan<float> values, cudaStream_t stream);

inline void running_sums_on_host(DeviceSpan<float> values) {
  for (std::size_t i = kColumns; i < values.size; ++i) values[i] += values[i - kColumns];
}

}  // namespace warpmark::residency
