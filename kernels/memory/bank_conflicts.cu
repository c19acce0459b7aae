// Shared memory has 32 banks, one word wide, and each serves one address at a time. Lanes that are n words apart, for
// a power of two, meet n to a bank and take turns. An odd stride, or one address for all, costs nothing.
#include <warpmark/launch.cuh>

#include "kernels/memory/bank_conflicts.hpp"

namespace warpmark::bank_conflicts {
namespace {

constexpr int kWarps = 4;  // Each has its own table, and four tables of double nearly fill 48 KiB.

// Volatile, or the compiler would make one access out of all of them.
template <typename T>
__device__ volatile T* table_of_warp() {
  __shared__ T tables[kWarps][kWarpSize * kWidestStride];
  return tables[threadIdx.x / kWarpSize];
}

template <typename T>
__global__ void load_kernel(const T* in, unsigned* out, int stride) {
  volatile T* const word = table_of_warp<T>() + lane() * stride;
  if (stride > 0 || lane() == 0) *word = in[lane() * stride];
  __syncwarp();
  unsigned sum = 0;
#pragma unroll 32
  for (int access = 0; access < kAccesses; ++access) sum += bits_of<T>(*word);
  out[thread_index()] = sum;
}

template <typename T>
__global__ void store_kernel(const T* in, unsigned* out, int stride) {
  volatile T* const table = table_of_warp<T>();
  const T value = in[lane()];
#pragma unroll 32
  for (int access = 0; access < kAccesses; ++access) table[lane() * stride] = value;
  __syncwarp();
  out[thread_index()] = bits_of<T>(table[(lane() ^ 1) * stride]);
}

}  // namespace

template <typename T>
void load_strided(const T* in, DeviceSpan<unsigned> out, int stride, cudaStream_t stream) {
  launch(load_kernel<T>, one_thread_each(out.size, kWarps * kWarpSize), stream, in, out.data, stride);
}

template <typename T>
void store_strided(const T* in, DeviceSpan<unsigned> out, int stride, cudaStream_t stream) {
  launch(store_kernel<T>, one_thread_each(out.size, kWarps * kWarpSize), stream, in, out.data, stride);
}

template void load_strided(const float*, DeviceSpan<unsigned>, int, cudaStream_t);
template void load_strided(const double*, DeviceSpan<unsigned>, int, cudaStream_t);
template void store_strided(const float*, DeviceSpan<unsigned>, int, cudaStream_t);
template void store_strided(const double*, DeviceSpan<unsigned>, int, cudaStream_t);

}  // namespace warpmark::bank_conflicts
