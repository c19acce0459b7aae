// Early cards cached textures but not global memory, so textures were the cure for loads that could not coalesce.
// Today all four paths share one cache. What is left to a 2-D texture is its layout, which keeps columns close too.
#include <array>

#include <warpmark/launch.cuh>

#include "kernels/memory/texture.hpp"
#include "kernels/support/texture.cuh"

namespace warpmark::texture {
namespace {

constexpr int kItems = 4;  // Loads in flight for each thread.

// No `__restrict__` here: with it, the compiler would send the plain load down the read-only path.
template <typename T, Path Through>
__global__ void read_kernel(const T* image, cudaTextureObject_t texture, T* out, Order order) {
  T values[kItems];
#pragma unroll
  for (int n = 0; n < kItems; ++n) {
    const unsigned pixel = order(item_index<kItems>(n));
    if constexpr (Through == Path::kPlain) values[n] = image[pixel];
    if constexpr (Through == Path::kReadOnly) values[n] = __ldg(image + pixel);
    if constexpr (Through == Path::kTexture1d) values[n] = value_of(tex1Dfetch<Texel<T>>(texture, pixel));
    if constexpr (Through == Path::kTexture2d)
      values[n] = value_of(tex2D<Texel<T>>(texture, pixel % kSide, pixel / kSide));
  }
#pragma unroll
  for (int n = 0; n < kItems; ++n) out[item_index<kItems>(n)] = values[n];
}

}  // namespace

template <typename T>
void read_pixels(Path path, const T* image, cudaTextureObject_t texture, T* out, Order order, cudaStream_t stream) {
  constexpr std::array kKernels{read_kernel<T, Path::kPlain>, read_kernel<T, Path::kReadOnly>,
                                read_kernel<T, Path::kTexture1d>, read_kernel<T, Path::kTexture2d>};
  launch(kKernels[static_cast<int>(path)], one_thread_each(kPixels / kItems), stream, image, texture, out, order);
}

template void read_pixels(Path, const float*, cudaTextureObject_t, float*, Order, cudaStream_t);
template void read_pixels(Path, const double*, cudaTextureObject_t, double*, Order, cudaStream_t);

}  // namespace warpmark::texture
