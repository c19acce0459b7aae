#pragma once

#include <cuda_runtime_api.h>

#include <type_traits>

#include <warpmark/handles.hpp>
#include <warpmark/span.hpp>

namespace warpmark {

using TextureObject = Owned<cudaTextureObject_t, cudaDestroyTextureObject>;

/// A texture for `tex1Dfetch` over plain device memory. Textures have no `double`: fetch `int2` for it.
/// Throws `CannotRun` if the array is longer than the card's textures can be.
TextureObject linear_texture(DeviceSpan<const float> values);
TextureObject linear_texture(DeviceSpan<const double> values);

/// An image or a volume in the card's own layout, in which neighbours along every axis lie close together.
class TextureArray {
 public:
  /// `texels` may be on the host or the card. `extent.depth` is 0 for an image. For `float` and `unsigned char`.
  template <typename Texel>
  TextureArray(const Texel* texels, cudaExtent extent, const cudaTextureDesc& sampling)
      : TextureArray(texels, extent, sampling,
                     {8 * sizeof(Texel), 0, 0, 0,
                      std::is_integral_v<Texel> ? cudaChannelFormatKindUnsigned : cudaChannelFormatKindFloat}) {}

  [[nodiscard]] cudaTextureObject_t texture() const { return texture_; }

 private:
  TextureArray(const void* texels, cudaExtent extent, const cudaTextureDesc& sampling,
               const cudaChannelFormatDesc& format);

  Owned<cudaArray_t, cudaFreeArray> array_;
  TextureObject texture_;
};

}  // namespace warpmark
