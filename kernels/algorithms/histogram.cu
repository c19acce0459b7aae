// Atomics in global memory take turns at L2, where all multiprocessors meet. A block that counts in shared memory meets
// only itself, and with a copy of the counters in each bank, not even its lanes meet.
#include <cooperative_groups.h>
#include <cub/device/device_histogram.cuh>

#include <cstdint>

#include <warpmark/detail/device_code.hpp>
#include <warpmark/detail/pack.cuh>

#include "kernels/algorithms/histogram.hpp"
#include "kernels/support/launch_attributes.cuh"

namespace warpmark::histogram {
namespace {

constexpr int kThreads = 512;      // So that the few blocks whose counters fit still fill a multiprocessor.
constexpr int kClusterBlocks = 4;  // 65,536 counters then take 64 KiB a block, which every card with clusters has.

/// Deals the samples out to the grid's threads.
template <typename T, typename Count>
__device__ void for_each_sample(DeviceSpan<const T> samples, const Count& count) {
  constexpr int kInFlight = 4;
  constexpr std::size_t kBatch = kInFlight * Pack<T>::kSize * kThreads;  // Of a block.
  const std::size_t in_batches = samples.size / kBatch * kBatch;
  for (std::size_t first = blockIdx.x * kBatch; first < in_batches; first += gridDim.x * kBatch) {
    Pack<T> packs[kInFlight];
    for (int n = 0; n < kInFlight; ++n)
      packs[n] = load_streaming(&samples[first + (n * kThreads + threadIdx.x) * Pack<T>::kSize]);
#pragma unroll
    for (const Pack<T>& pack : packs) {
      for (const unsigned sample : pack.values) count(sample);
    }
  }
  for (std::size_t i = in_batches + thread_index(); i < samples.size; i += thread_count()) count(samples[i]);
}

template <typename T>
__global__ void __launch_bounds__(kThreads) in_global_memory(DeviceSpan<const T> samples, DeviceSpan<unsigned> counts) {
  for_each_sample(samples, [&](unsigned bin) { atomicAdd(&counts[bin], 1); });
}

// With 32 copies, a lane's counters all lie in its own bank.
template <typename T, int Copies>
__global__ void __launch_bounds__(kThreads) in_shared_memory(DeviceSpan<const T> samples, DeviceSpan<unsigned> counts) {
  extern __shared__ unsigned own[];
  const int bins = counts.size;
  for (int i = threadIdx.x; i < bins * Copies; i += kThreads) own[i] = 0;
  __syncthreads();
  for_each_sample(samples, [copy = own + lane() % Copies](unsigned bin) { atomicAdd(&copy[bin * Copies], 1); });
  __syncthreads();
  for (int bin = threadIdx.x; bin < bins; bin += kThreads) {
    unsigned sum = 0;
#pragma unroll 4
    for (int copy = 0; copy < Copies; ++copy) sum += own[bin * Copies + (copy + lane()) % Copies];
    if (sum > 0) atomicAdd(&counts[bin], sum);
  }
}

// Counters that are too many for one block are dealt out to the blocks of a cluster.
template <typename T>
__global__ void __launch_bounds__(kThreads) in_a_cluster(DeviceSpan<const T> samples, DeviceSpan<unsigned> counts) {
#if __CUDA_ARCH__ >= 900
  extern __shared__ unsigned own[];
  const auto cluster = cooperative_groups::this_cluster();
  const int first = threadIdx.x * kClusterBlocks + cluster.block_rank();
  for (int bin = first; bin < counts.size; bin += kThreads * kClusterBlocks) own[bin / kClusterBlocks] = 0;
  cluster.sync();
  for_each_sample(samples, [&](unsigned bin) {
    atomicAdd(cluster.map_shared_rank(&own[bin / kClusterBlocks], bin % kClusterBlocks), 1);
  });
  cluster.sync();
  for (int bin = first; bin < counts.size; bin += kThreads * kClusterBlocks) {
    if (own[bin / kClusterBlocks] > 0) atomicAdd(&counts[bin], own[bin / kClusterBlocks]);
  }
#endif
}

template <typename T>
__global__ void draw_each(DeviceSpan<T> samples, Random<unsigned> random) {
  if (thread_index() < samples.size) samples[thread_index()] = random(thread_index());
}

}  // namespace

template <typename T>
void count(Method method, DeviceSpan<const T> samples, DeviceSpan<unsigned> counts, Workspace& workspace,
           cudaStream_t stream) {
  const int bins = counts.size;
  if (method == Method::kCub) {
    return workspace.lend_to([&](void* memory, std::size_t& bytes) {
      return cub::DeviceHistogram::HistogramEven(memory, bytes, samples.data, counts.data, bins + 1, 0, bins,
                                                 static_cast<int>(samples.size), stream);
    });
  }
  cuda_check(cudaMemsetAsync(counts.data, 0, counts.size_bytes(), stream));
  const auto in_one_wave = [&](auto kernel, std::size_t shared_bytes) {
    launch(kernel, one_wave(kernel, kThreads, shared_bytes), stream, samples, counts);
  };
  if (method == Method::kGlobalAtomics) return in_one_wave(in_global_memory<T>, 0);
  if (method == Method::kPrivate) return in_one_wave(in_shared_memory<T, 1>, counts.size_bytes());
  if (method == Method::kPerLane) return in_one_wave(in_shared_memory<T, kWarpSize>, kWarpSize * counts.size_bytes());
  require_capability(90, "clusters");
  LaunchShape shape{kClusterBlocks, kThreads, ceil_div(bins, kClusterBlocks) * sizeof(unsigned)};
  shape.grid.x *= resident_clusters(in_a_cluster<T>, shape);
  launch_with(clusters_of(kClusterBlocks), in_a_cluster<T>, shape, stream, samples, counts);
}

template <typename T>
void draw(DeviceSpan<T> samples, Random<unsigned> random) {
  launch(draw_each<T>, one_thread_each(samples.size), nullptr, samples, random);
}

template void count(Method, DeviceSpan<const std::uint8_t>, DeviceSpan<unsigned>, Workspace&, cudaStream_t);
template void count(Method, DeviceSpan<const std::uint16_t>, DeviceSpan<unsigned>, Workspace&, cudaStream_t);
template void draw(DeviceSpan<std::uint8_t>, Random<unsigned>);
template void draw(DeviceSpan<std::uint16_t>, Random<unsigned>);

}  // namespace warpmark::histogram
