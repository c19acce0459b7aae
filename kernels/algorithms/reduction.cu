// Atomics on one address take turns, so a sum should reach memory as seldom as possible. A block can halve its values
// in shared memory, with a barrier for each step, or pass them between lanes, with one barrier in all.
#include <cub/device/device_reduce.cuh>

#include <warpmark/detail/pack.cuh>
#include <warpmark/launch.cuh>

#include "kernels/algorithms/reduction.hpp"
#include "kernels/support/block_sum.cuh"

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

template <typename T>
__device__ T sum_of_own_packs(DeviceSpan<const Pack<T>> in, int packs) {
  T own = 0;
#pragma unroll 4
  for (int n = 0; n < packs; ++n) {
    const std::size_t i = (std::size_t{blockIdx.x} * packs + n) * kBlockThreads + threadIdx.x;
    const Pack<T> pack = i < in.size ? in[i] : Pack<T>{};
#pragma unroll
    for (const T value : pack.values) own += value;
  }
  return own;
}

template <typename T, Method How>
__global__ void by_blocks(DeviceSpan<const Pack<T>> in, int packs, T* parts) {
  const T own = sum_of_own_packs(in, packs);
  const T of_block = How == Method::kSharedTree ? tree_sum(own) : block_sum(own);
  if (threadIdx.x == 0) parts[blockIdx.x] = of_block;
}

template <typename T>
struct Running {
  T total;
  unsigned blocks_done;
};

// Large blocks are few enough for an atomic each. The last to finish hands out the total, and leaves zeros behind.
template <typename T>
__global__ void in_one_launch(DeviceSpan<const Pack<T>> in, int packs, Running<T>* running, T* sum) {
  const T of_block = block_sum(sum_of_own_packs(in, packs));
  if (threadIdx.x != 0) return;
  atomicAdd(&running->total, of_block);
  __threadfence();
  if (atomicInc(&running->blocks_done, gridDim.x - 1) != gridDim.x - 1) return;
  __threadfence();
  *sum = __ldcg(&running->total);
  running->total = 0;
}

template <Method How>
__global__ void many_block_sums(const float* in, float* totals) {
  const float own = in[thread_index()];
  float total = 0;
  for (int round = 0; round < kRounds; ++round) {
    total += How == Method::kSharedTree ? tree_sum(own + round) : block_sum(own + round);
    __syncthreads();
  }
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

// A second launch, since an atomic from each small block would be the bottleneck, and hide what the blocks do.
template <typename T>
__global__ void __launch_bounds__(1024, 1) sum_parts(DeviceSpan<const T> parts, T* sum) {
  constexpr int kInFlight = 16;  // Loads of a thread, since no other block hides their latency.
  T own = 0;
  for (std::size_t first = threadIdx.x; first < parts.size; first += kInFlight * blockDim.x) {
    T batch[kInFlight] = {};
#pragma unroll
    for (int n = 0; n < kInFlight; ++n) {
      if (const std::size_t i = first + n * blockDim.x; i < parts.size) batch[n] = parts[i];
    }
    for (const T part : batch) own += part;
  }
  own = block_sum(own);
  if (threadIdx.x == 0) *sum = own;
}

}  // namespace

template <typename T>
void reduce(Method method, int packs, DeviceSpan<const T> in, T* sum, Workspace& workspace, cudaStream_t stream) {
  if (method == Method::kGlobalAtomics) {
    cuda_check(cudaMemsetAsync(sum, 0, sizeof(T), stream));
    launch(global_atomics<T>, one_thread_each(in.size), stream, in, sum);
  } else if (method == Method::kCub) {
    workspace.lend_to([&](void* memory, std::size_t& bytes) {
      return cub::DeviceReduce::Sum(memory, bytes, in.data, sum, in.size, stream);
    });
  } else {
    const auto packed = in.template as<Pack<T>>();
    const LaunchShape shape = one_thread_each(ceil_div<std::size_t>(packed.size, packs));
    if (method == Method::kOneLaunch)
      return launch(in_one_launch<T>, shape, stream, packed, packs, workspace.room_for<Running<T>>(1).data, sum);
    const DeviceSpan<T> parts = workspace.room_for<T>(shape.grid.x);
    launch(method == Method::kSharedTree ? by_blocks<T, Method::kSharedTree> : by_blocks<T, Method::kWarpShuffle>,
           shape, stream, packed, packs, parts.data);
    launch(sum_parts<T>, {1, 1024}, stream, parts, sum);
  }
}

void reduce_blocks_often(Method method, const float* in, DeviceSpan<float> totals, cudaStream_t stream) {
  launch(method == Method::kSharedTree ? many_block_sums<Method::kSharedTree> : many_block_sums<Method::kWarpShuffle>,
         one_thread_each(totals.size * kBlockThreads), stream, in, totals.data);
}

template void reduce(Method, int, DeviceSpan<const float>, float*, Workspace&, cudaStream_t);
template void reduce(Method, int, DeviceSpan<const double>, double*, Workspace&, cudaStream_t);

}  // namespace warpmark::reduction
