// A warp's 32 loads become requests for 32-byte sectors. Neighbouring floats need 4 sectors; floats that lie 8 or more
// apart need 32, and seven eighths of what is fetched is thrown away.
#include <warpmark/launch.cuh>

#include "kernels/memory/coalescing.hpp"

namespace warpmark::coalescing {
namespace {

constexpr int kItems = 4;  // Loads in flight for each thread: with fewer, latency would hide the effect.

template <typename T>
__global__ void gather_kernel(const T* __restrict__ in, T* __restrict__ out, Order order) {
#pragma unroll
  for (int n = 0; n < kItems; ++n) out[item_index<kItems>(n)] = in[order.element_of(item_index<kItems>(n))];
}

template <typename T>
__global__ void scatter_kernel(const T* __restrict__ in, T* __restrict__ out, Order order) {
#pragma unroll
  for (int n = 0; n < kItems; ++n) out[order.element_of(item_index<kItems>(n))] = in[item_index<kItems>(n)];
}

}  // namespace

template <typename T>
void gather(const T* in, T* out, const Order& order, cudaStream_t stream) {
  launch(gather_kernel<T>, one_thread_each(kCount / kItems), stream, in, out, order);
}

template <typename T>
void scatter(const T* in, T* out, const Order& order, cudaStream_t stream) {
  launch(scatter_kernel<T>, one_thread_each(kCount / kItems), stream, in, out, order);
}

template void gather(const float*, float*, const Order&, cudaStream_t);
template void gather(const double*, double*, const Order&, cudaStream_t);
template void scatter(const float*, float*, const Order&, cudaStream_t);

}  // namespace warpmark::coalescing
