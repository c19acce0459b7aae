// Early cards cached textures but not global memory, so textures were the cure for loads that could not coalesce.
// Today all four paths share one cache. What is left to a 2-D texture is its layout, which keeps columns close too.
#include <array>

#include <warpmark/launch.cuh>

#include "kernels/memory/texture.hpp"

namespace warpmark::texture {
namespace {

constexpr int kItems = 4;  // Loads in flight for each thread.

// No `__restrict__` here: with it, the compiler would send the plain load down the read-only path.
template <Path Through>
__global__ void read_kernel(const float* image, cudaTextureObject_t texture, float* out, Order order) {
  float values[kItems];
#pragma unroll
  for (int n = 0; n < kItems; ++n) {
    const unsigned pixel = order(item_index<kItems>(n));
    if constexpr (Through == Path::kPlain) values[n] = image[pixel];
    if constexpr (Through == Path::kReadOnly) values[n] = __ldg(image + pixel);
    if constexpr (Through == Path::kTexture1d) values[n] = tex1Dfetch<float>(texture, pixel);
    if constexpr (Through == Path::kTexture2d) values[n] = tex2D<float>(texture, pixel % kSide, pixel / kSide);
  }
#pragma unroll
  for (int n = 0; n < kItems; ++n) out[item_index<kItems>(n)] = values[n];
}

}  // namespace

void read_pixels(Path path, const float* image, cudaTextureObject_t texture, float* out, Order order,
                 cudaStream_t stream) {
  constexpr std::array kKernels{read_kernel<Path::kPlain>, read_kernel<Path::kReadOnly>, read_kernel<Path::kTexture1d>,
                                read_kernel<Path::kTexture2d>};
  launch(kKernels[static_cast<int>(path)], one_thread_each(kPixels / kItems), stream, image, texture, out, order);
}

}  // namespace warpmark::texture
