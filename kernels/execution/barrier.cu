// __syncthreads is one instruction. What costs is the wait: the pipeline runs dry until the block's last warp has
// arrived, unless another block is there to use it.
#include <warpmark/launch.cuh>

#include "kernels/execution/barrier.hpp"
#include "kernels/support/busy_work.hpp"

namespace warpmark::barrier {
namespace {

template <bool WithBarriers>
__global__ void rounds_kernel(const float* in, float* out, BusyWork work) {
  float x = in[thread_index()];
#pragma unroll 1
  for (int round = 0; round < kRounds; ++round) {
#pragma unroll
    for (int step = 0; step < kStepsPerRound; ++step) x = work.step(x);
    if constexpr (WithBarriers) __syncthreads();
  }
  out[thread_index()] = x;
}

template <bool WithBarriers>
__global__ void uneven_rounds(const float* in, float* out, BusyWork work) {
  constexpr int kWarps = kUnevenThreads / kWarpSize;
  float x = in[thread_index()];
#pragma unroll 1
  for (int round = 0; round < kRounds; ++round) {
    const bool is_late = round % kWarps == threadIdx.x / kWarpSize;
#pragma unroll 1
    for (int part = 0; part < (is_late ? 1 + kWarps : 1); ++part) {
#pragma unroll
      for (int step = 0; step < kStepsPerRound; ++step) x = work.step(x);
    }
    if constexpr (WithBarriers) __syncthreads();
  }
  out[thread_index()] = x;
}

}  // namespace

void run_uneven_rounds(bool with_barriers, const float* in, DeviceSpan<float> out, cudaStream_t stream) {
  launch(with_barriers ? uneven_rounds<true> : uneven_rounds<false>, one_thread_each(out.size, kUnevenThreads), stream,
         in, out.data, BusyWork{});
}

void run_rounds(bool with_barriers, const float* in, DeviceSpan<float> out, int block_threads, cudaStream_t stream) {
  launch(with_barriers ? rounds_kernel<true> : rounds_kernel<false>, one_thread_each(out.size, block_threads), stream,
         in, out.data, BusyWork{});
}

}  // namespace warpmark::barrier
