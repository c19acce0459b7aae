// A bitonic network compares fixed pairs, which suits a GPU, but needs more passes the more keys there are. The radix
// sort of sort_radix.cu does not.
#include <cub/device/device_radix_sort.cuh>

#include <warpmark/launch.cuh>

#include "kernels/algorithms/sort.hpp"

namespace warpmark::sort {
namespace {

constexpr unsigned kNetworkTile = 4096;

/// One comparison in the merging of runs of `length`. The first step of a merge pairs each key with its mirror image.
/// So the smaller key always goes first, and keys past the end, which count as the largest, never move.
__device__ void compare(unsigned* keys, unsigned count, unsigned pair, unsigned distance, unsigned length) {
  const unsigned low = 2 * pair - (pair & (distance - 1));
  const unsigned high = 2 * distance == length ? low ^ (length - 1) : low + distance;
  if (high >= count) return;
  const unsigned first = keys[low];
  const unsigned second = keys[high];
  keys[low] = min(first, second);
  keys[high] = max(first, second);
}

__global__ void far_step(DeviceSpan<unsigned> keys, unsigned distance, unsigned length) {
  compare(keys.data, keys.size, thread_index(), distance, length);
}

// All steps of the merges from `shortest` to `longest` that stay within a tile.
__global__ void near_steps(DeviceSpan<const unsigned> in, unsigned* out, unsigned shortest, unsigned longest) {
  __shared__ unsigned tile[kNetworkTile];
  const unsigned first = blockIdx.x * kNetworkTile;
  const unsigned count = min(kNetworkTile, unsigned(in.size) - first);
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) tile[i] = in[first + i];
  __syncthreads();
  for (unsigned length = shortest; length <= longest; length *= 2) {
    for (unsigned distance = min(length, kNetworkTile) / 2; distance > 0; distance /= 2) {
      for (unsigned pair = threadIdx.x; pair < kNetworkTile / 2; pair += blockDim.x)
        compare(tile, count, pair, distance, length);
      __syncthreads();
    }
  }
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) out[first + i] = tile[i];
}

void bitonic_sort(DeviceSpan<const unsigned> in, DeviceSpan<unsigned> out, cudaStream_t stream) {
  const LaunchShape tiles{dim3(ceil_div<std::size_t>(in.size, kNetworkTile)), 512};
  launch(near_steps, tiles, stream, in, out.data, 2, kNetworkTile);
  for (unsigned length = 2 * kNetworkTile; length / 2 < in.size; length *= 2) {
    for (unsigned distance = length / 2; distance >= kNetworkTile; distance /= 2)
      launch(far_step, one_thread_each(round_up<std::size_t>(in.size, 2 * distance) / 2), stream, out, distance,
             length);
    launch(near_steps, tiles, stream, out, out.data, length, length);
  }
}

}  // namespace

void ascending(Method method, DeviceSpan<const unsigned> in, unsigned* out, Workspaces& workspaces,
               cudaStream_t stream) {
  if (method == Method::kBitonic) return bitonic_sort(in, {out, in.size}, stream);
  if (method == Method::kRadix) return radix_sort(in, out, workspaces, stream);
  workspaces.keys.lend_to([&](void* memory, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(memory, bytes, in.data, out, static_cast<int>(in.size), 0, 32, stream);
  });
}

}  // namespace warpmark::sort
