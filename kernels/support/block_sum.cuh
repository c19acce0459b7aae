#pragma once

#include <warpmark/units.hpp>

namespace warpmark {

/// The sum over a whole warp, in lane 0.
template <typename T>
__device__ T warp_sum(T value) {
#pragma unroll
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) value += __shfl_down_sync(kAllLanes, value, distance);
  return value;
}

/// The sum over a one-dimensional block of whole warps, in thread 0. Put a barrier between two calls.
template <typename T>
__device__ T block_sum(T value) {
  __shared__ T of_warp[kWarpSize];
  value = warp_sum(value);
  if (threadIdx.x % kWarpSize == 0) of_warp[threadIdx.x / kWarpSize] = value;
  __syncthreads();
  if (threadIdx.x >= kWarpSize) return T{};
  return warp_sum(threadIdx.x < blockDim.x / kWarpSize ? of_warp[threadIdx.x] : T{});
}

}  // namespace warpmark
