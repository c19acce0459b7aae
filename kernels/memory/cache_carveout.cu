// L1 and shared memory are one store, which the driver splits for each kernel. More L1 keeps a larger table close;
// more shared memory lets more blocks be resident. A kernel can say which it would rather have.
#include <warpmark/detail/pack.cuh>
#include <warpmark/launch.cuh>
#include <warpmark/random_values.hpp>

#include "kernels/memory/cache_carveout.hpp"

namespace warpmark::cache_carveout {
namespace {

// The preference belongs to a kernel, so each one gets a kernel of its own.
template <Prefer, int Width>
__global__ void sum_kernel(DeviceSpan<const Pack<float, Width>> table, float* out) {
  extern __shared__ float sums[];
  // Warps start at different rows, or they would all be served by the same few lines.
  const unsigned first_row = random_bits(1, thread_index() / kWarpSize);
  const unsigned last_pack = table.size - 1;
  float sum = 0;
#pragma unroll 4
  for (int row = 0; row < kRowsRead; ++row) {
    const Pack<float, Width> pack = table[((first_row + row) * kWarpSize & last_pack) + lane()];
#pragma unroll
    for (const float value : pack.values) sum += value;
  }
  sums[threadIdx.x] = sum;
  __syncthreads();
  out[thread_index()] = sums[threadIdx.x ^ kWarpSize];  // The next warp's: it has summed the same column.
}

}  // namespace

template <int Width>
void sum_table(Prefer prefer, DeviceSpan<const float> table, std::size_t shared_bytes, DeviceSpan<float> out,
               cudaStream_t stream) {
  const auto kernel = prefer == Prefer::kL1 ? sum_kernel<Prefer::kL1, Width> : sum_kernel<Prefer::kShared, Width>;
  cuda_check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                                  prefer == Prefer::kL1 ? cudaSharedmemCarveoutMaxL1 : cudaSharedmemCarveoutMaxShared));
  LaunchShape shape = one_thread_each(out.size);
  shape.shared_bytes = shared_bytes;
  launch(kernel, shape, stream, table.as<Pack<float, Width>>(), out.data);
}

template void sum_table<4>(Prefer, DeviceSpan<const float>, std::size_t, DeviceSpan<float>, cudaStream_t);
template void sum_table<16>(Prefer, DeviceSpan<const float>, std::size_t, DeviceSpan<float>, cudaStream_t);

}  // namespace warpmark::cache_carveout
