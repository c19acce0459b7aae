// Atomics on one address take turns, so a sum should reach memory as seldom as possible. A block can halve its values
// in shared memory, with a barrier for each step, or pass them between lanes, with one barrier in all.
#include <cub/device/device_reduce.cuh>

#include <warpmark/launch.cuh>

#include "kernels/execution/reduction.hpp"
#include "kernels/support/block_sum.cuh"
#include "kernels/support/pack.cuh"

namespace warpmark::reduction {
namespace {

template <typename T>
__global__ void global_atomics(DeviceSpan<const T> in, T* sum) {
  if (thread_index() < in.size) atomicAdd(sum, in[thread_index()]);
}

template <typename T>
__device__ T tree_sum(T value) {
  __shared__ T values[kBlockThreads];
  values[threadIdx.x] = value;
  for (int half = kBlockThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) values[threadIdx.x] = value += values[threadIdx.x + half];
  }
  return value;
}

template <typename T, Method How>
__global__ void by_blocks(DeviceSpan<const Pack<T>> in, int packs, T* sum) {
  T own = 0;
#pragma unroll 4
  for (int n = 0; n < packs; ++n) {
    const std::size_t i = (std::size_t{blockIdx.x} * packs + n) * kBlockThreads + threadIdx.x;
    const Pack<T> pack = i < in.size ? in[i] : Pack<T>{};
#pragma unroll
    for (const T value : pack.values) own += value;
  }
  const T of_block = How == Method::kSharedTree ? tree_sum(own) : block_sum(own);
  if (threadIdx.x == 0) atomicAdd(sum, of_block);
}

}  // namespace

template <typename T>
void reduce(Method method, int packs, DeviceSpan<const T> in, T* sum, cudaStream_t stream) {
  cuda_check(cudaMemsetAsync(sum, 0, sizeof(T), stream));
  if (method == Method::kGlobalAtomics) return launch(global_atomics<T>, one_thread_each(in.size), stream, in, sum);
  const auto packed = in.template as<Pack<T>>();
  launch(method == Method::kSharedTree ? by_blocks<T, Method::kSharedTree> : by_blocks<T, Method::kWarpShuffle>,
         one_thread_each(ceil_div<std::size_t>(packed.size, packs)), stream, packed, packs, sum);
}

template <typename T>
void reduce_with_cub(DeviceSpan<const T> in, T* sum, DeviceBuffer<char>& scratch, cudaStream_t stream) {
  std::size_t bytes = 0;
  cuda_check(cub::DeviceReduce::Sum(nullptr, bytes, in.data, sum, in.size, stream));
  if (scratch.size() < bytes) scratch = DeviceBuffer<char>(bytes);
  cuda_check(cub::DeviceReduce::Sum(scratch.data(), bytes, in.data, sum, in.size, stream));
}

template void reduce(Method, int, DeviceSpan<const float>, float*, cudaStream_t);
template void reduce(Method, int, DeviceSpan<const double>, double*, cudaStream_t);
template void reduce_with_cub(DeviceSpan<const float>, float*, DeviceBuffer<char>&, cudaStream_t);
template void reduce_with_cub(DeviceSpan<const double>, double*, DeviceBuffer<char>&, cudaStream_t);

}  // namespace warpmark::reduction
