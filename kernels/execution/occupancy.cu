// A multiprocessor hides latency by having something else to issue. That can be another warp, which is what occupancy
// counts, or the next instruction of the same warp, if it does not depend on the last.
#include <array>
#include <bit>

#include <warpmark/launch.cuh>

#include "kernels/execution/occupancy.hpp"

namespace warpmark::occupancy {
namespace {

constexpr unsigned kMostThreads = 1024;

// As it is taught: a fixed grid, and a tree of barriers after each pair, during which the block loads nothing.
__global__ void dot_kernel(const float* a, const float* b, DeviceSpan<float> products) {
  __shared__ float sums[kMostThreads];
  for (std::size_t pair = blockIdx.x; pair < products.size; pair += gridDim.x) {
    float sum = 0;
    for (int i = threadIdx.x; i < kDotLength; i += blockDim.x)
      sum += a[pair * kDotLength + i] * b[pair * kDotLength + i];
    sums[threadIdx.x] = sum;
    for (unsigned half = kMostThreads / 2; half > 0; half /= 2) {
      __syncthreads();
      if (threadIdx.x < half && threadIdx.x + half < blockDim.x) sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0) products[pair] = sums[0];
    __syncthreads();
  }
}

// The ballast is volatile, so that it is loaded before the loop, and is needed after it.
template <int Chains, int Ballast>
__global__ void chains_kernel(const float* in, float* out, BusyWork work, const volatile float* ballast) {
  float held[Ballast + 1];
#pragma unroll
  for (int n = 1; n <= Ballast; ++n) held[n] = ballast[n - 1];

  float x[Chains];
#pragma unroll
  for (int chain = 0; chain < Chains; ++chain) x[chain] = in[thread_index()] + chain;
#pragma unroll 256 / Chains
  for (int step = 0; step < work.steps / Chains; ++step) {
#pragma unroll
    for (float& value : x) value = work.step(value);
  }

  held[0] = 0;
#pragma unroll
  for (const float value : x) held[0] += value;
  float sum = 0;
#pragma unroll
  for (const float value : held) sum += value;
  out[thread_index()] = sum;
}

template <int Ballast>
auto kernel_for(int chains) {
  constexpr std::array kKernels{chains_kernel<1, Ballast>, chains_kernel<2, Ballast>, chains_kernel<4, Ballast>,
                                chains_kernel<8, Ballast>};
  return kKernels[std::countr_zero(static_cast<unsigned>(chains))];
}

}  // namespace

void dot_products(const float* a, const float* b, DeviceSpan<float> products, int blocks, int block_threads,
                  cudaStream_t stream) {
  launch(dot_kernel, {dim3(blocks), dim3(block_threads)}, stream, a, b, products);
}

void run_chains(const float* in, DeviceSpan<float> out, BusyWork work, int chains, Throttle throttle,
                cudaStream_t stream) {
  LaunchShape shape = one_thread_each(out.size, kThrottledThreads);
  if (throttle.blocks_by_shared > 0) {
    const int share = device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / throttle.blocks_by_shared;
    shape.shared_bytes = (share - device_attribute(cudaDevAttrReservedSharedMemoryPerBlock)) / kKiB * kKiB;
  }
  launch(throttle.ballast == nullptr ? kernel_for<0>(chains) : kernel_for<kBallast>(chains), shape, stream, in,
         out.data, work, throttle.ballast);
}

}  // namespace warpmark::occupancy
