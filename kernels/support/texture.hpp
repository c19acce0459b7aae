#pragma once

#include <cuda_runtime_api.h>

#include <type_traits>

#include <warpmark/handles.hpp>
#include <warpmark/span.hpp>

namespace warpmark {

using TextureObject = Owned<cudaTextureObject_t, cudaDestroyTextureObject>;

/// For `float`, `unsigned char`, and `double`, which is stored as `texture.cuh` fetches it.
template <typename T>
constexpr cudaChannelFormatDesc format_of() {
  if (std::is_same_v<T, double>) return {32, 32, 0, 0, cudaChannelFormatKindSigned};
  return {8 * sizeof(T), 0, 0, 0, std::is_integral_v<T> ? cudaChannelFormatKindUnsigned : cudaChannelFormatKindFloat};
}

/// A texture for `tex1Dfetch` over plain device memory.
/// Throws `CannotRun` if the array is longer than the card's textures can be.
template <typename T>
TextureObject linear_texture(DeviceSpan<const T> values);

/// An image or a volume in the card's own layout, in which neighbours along every axis lie close together.
class TextureArray {
 public:
  /// `texels` may be on the host or the card. `extent.depth` is 0 for an image.
  template <typename Texel>
  TextureArray(const Texel* texels, cudaExtent extent, const cudaTextureDesc& sampling, bool with_surface = false)
      : TextureArray(texels, extent, sampling, with_surface, format_of<Texel>()) {}

  [[nodiscard]] cudaTextureObject_t texture() const { return texture_; }
  [[nodiscard]] cudaSurfaceObject_t surface() const { return surface_; }

 private:
  TextureArray(const void* texels, cudaExtent extent, const cudaTextureDesc& sampling, bool with_surface,
               const cudaChannelFormatDesc& format);

  Owned<cudaArray_t, cudaFreeArray> array_;
  TextureObject texture_;
  Owned<cudaSurfaceObject_t, cudaDestroySurfaceObject> surface_;
};

}  // namespace warpmark
