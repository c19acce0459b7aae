// Early cards cached textures but not global memory, so textures were the cure for loads that could not coalesce.
// Today all paths share one cache. What is left to a 2-D texture is its layout, which keeps columns close too.
#include <array>

#include <warpmark/launch.cuh>

#include "kernels/memory/texture.hpp"
#include "kernels/support/texture.cuh"

namespace warpmark::texture {
namespace {

constexpr int kItems = 4;  // Loads in flight for each thread.

// `pixels` is not `__restrict__`: with that, the compiler would send the plain load down the read-only path.
template <Path Through, unsigned Side, typename T>
__device__ T pixel_at(Image<T> image, unsigned x, unsigned y) {
  if constexpr (Through == Path::kPlain) return image.pixels[y * Side + x];
  if constexpr (Through == Path::kReadOnly) return __ldg(&image.pixels[y * Side + x]);
  if constexpr (Through == Path::kTexture1d) return value_of(tex1Dfetch<Texel<T>>(image.object, y * Side + x));
  if constexpr (Through == Path::kTexture2d) return value_of(tex2D<Texel<T>>(image.object, x, y));
  if constexpr (Through == Path::kSurface) return value_of(surf2Dread<Texel<T>>(image.object, x * sizeof(T), y));
}

template <typename T, Path Through>
__global__ void read_once(Image<T> image, T* out, Order order) {
  T values[kItems];
#pragma unroll
  for (int n = 0; n < kItems; ++n) {
    const unsigned pixel = order(item_index<kItems>(n));
    values[n] = pixel_at<Through, kSide>(image, pixel % kSide, pixel / kSide);
  }
#pragma unroll
  for (int n = 0; n < kItems; ++n) out[item_index<kItems>(n)] = values[n];
}

// Threads read the same pixels again and again, so the cache is the bottleneck and not DRAM.
template <Reuse Pattern, Path Through>
__global__ void read_often(Image<float> image, float* out) {
  Walk<Pattern> walk(thread_index());
  float sum = 0;
#pragma unroll 8
  for (int n = 0; n < kReads; ++n) {
    const uint2 at = walk.next();
    sum += pixel_at<Through, kSmallSide>(image, at.x, at.y);
  }
  out[thread_index()] = sum;
}

}  // namespace

template <typename T>
void read_pixels(Path path, Image<T> image, T* out, Order order, cudaStream_t stream) {
  constexpr std::array kKernels{read_once<T, Path::kPlain>, read_once<T, Path::kReadOnly>,
                                read_once<T, Path::kTexture1d>, read_once<T, Path::kTexture2d>,
                                read_once<T, Path::kSurface>};
  launch(kKernels[static_cast<int>(path)], one_thread_each(kPixels / kItems), stream, image, out, order);
}

template <Reuse Pattern>
void sum_pixels(Path path, Image<float> image, float* out, cudaStream_t stream) {
  constexpr std::array kKernels{read_often<Pattern, Path::kPlain>, read_often<Pattern, Path::kReadOnly>,
                                read_often<Pattern, Path::kTexture1d>, read_often<Pattern, Path::kTexture2d>,
                                read_often<Pattern, Path::kSurface>};
  launch(kKernels[static_cast<int>(path)], one_thread_each(kSmallPixels), stream, image, out);
}

template void read_pixels(Path, Image<float>, float*, Order, cudaStream_t);
template void read_pixels(Path, Image<double>, double*, Order, cudaStream_t);
template void sum_pixels<Reuse::kFilter>(Path, Image<float>, float*, cudaStream_t);
template void sum_pixels<Reuse::kWindow>(Path, Image<float>, float*, cudaStream_t);
template void sum_pixels<Reuse::kTable>(Path, Image<float>, float*, cudaStream_t);

}  // namespace warpmark::texture
