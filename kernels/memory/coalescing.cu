// A warp's 32 loads become requests for 32-byte sectors. Neighbouring floats need 4 sectors; floats that lie 8 or more
// apart need 32, and seven eighths of what is fetched is thrown away.
#include <warpmark/launch.cuh>

#include "kernels/memory/coalescing.hpp"

namespace warpmark::coalescing {
namespace {

constexpr int kItems = 4;  // Loads in flight for each thread: with fewer, latency would hide the effect.

template <typename T>
__global__ void copy_in_order(const T* __restrict__ in, T* __restrict__ out) {
#pragma unroll
  for (int n = 0; n < kItems; ++n) {
    const std::size_t i = item_index<kItems>(n);
    out[i] = in[i];
  }
}

template <typename T>
__global__ void load_strided(const T* __restrict__ in, T* __restrict__ out, unsigned stride) {
#pragma unroll
  for (int n = 0; n < kItems; ++n) {
    const std::size_t i = item_index<kItems>(n);
    out[i] = in[wrapped(i * stride)];
  }
}

template <typename T>
__global__ void store_strided(const T* __restrict__ in, T* __restrict__ out, unsigned stride) {
#pragma unroll
  for (int n = 0; n < kItems; ++n) {
    const std::size_t i = item_index<kItems>(n);
    out[wrapped(i * stride)] = in[i];
  }
}

// The other patterns: late, reversed within a warp, or at random.
template <typename T, bool Stores>
__global__ void copy_reordered(const T* __restrict__ in, T* __restrict__ out, Order order) {
#pragma unroll
  for (int n = 0; n < kItems; ++n) {
    const std::size_t i = item_index<kItems>(n);
    if constexpr (Stores) {
      out[order.element_of(i)] = in[i];
    } else {
      out[i] = in[order.element_of(i)];
    }
  }
}

template <typename T, bool Stores>
void copy(const T* in, T* out, const Order& order, cudaStream_t stream) {
  const LaunchShape shape = one_thread_each(kCount / kItems);
  if (order.pattern() != Pattern::kStrided) return launch(copy_reordered<T, Stores>, shape, stream, in, out, order);
  if (order.step() == 1) return launch(copy_in_order<T>, shape, stream, in, out);
  launch(Stores ? store_strided<T> : load_strided<T>, shape, stream, in, out, order.step());
}

}  // namespace

template <typename T>
void gather(const T* in, T* out, const Order& order, cudaStream_t stream) {
  copy<T, false>(in, out, order, stream);
}

template <typename T>
void scatter(const T* in, T* out, const Order& order, cudaStream_t stream) {
  copy<T, true>(in, out, order, stream);
}

template void gather(const float*, float*, const Order&, cudaStream_t);
template void gather(const double*, double*, const Order&, cudaStream_t);
template void scatter(const float*, float*, const Order&, cudaStream_t);

}  // namespace warpmark::coalescing
