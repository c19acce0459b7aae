#include "kernels/support/texture.hpp"

#include <warpmark/device.hpp>
#include <warpmark/text.hpp>

namespace warpmark {

template <typename T>
TextureObject linear_texture(DeviceSpan<const T> values) {
  const cudaChannelFormatDesc format = format_of<T>();
  std::size_t longest = 0;
  cuda_check(cudaDeviceGetTexture1DLinearMaxWidth(&longest, &format, current_device()));
  if (values.size > longest) throw CannotRun(concat("a texture holds at most ", longest, " elements on this card"));

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {const_cast<T*>(values.data), format, values.size_bytes()};
  const cudaTextureDesc sampling{};
  TextureObject texture;
  cuda_check(cudaCreateTextureObject(texture.put(), &resource, &sampling, nullptr));
  return texture;
}

template TextureObject linear_texture(DeviceSpan<const float>);
template TextureObject linear_texture(DeviceSpan<const double>);

TextureArray::TextureArray(const void* texels, cudaExtent extent, const cudaTextureDesc& sampling, bool with_surface,
                           const cudaChannelFormatDesc& format) {
  cuda_check(cudaMalloc3DArray(array_.put(), &format, extent, with_surface ? cudaArraySurfaceLoadStore : 0));
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {const_cast<void*>(texels), extent.width * (format.x + format.y) / 8, extent.width, extent.height};
  copy.dstArray = array_;
  copy.extent = {extent.width, extent.height, extent.depth == 0 ? 1 : extent.depth};
  copy.kind = cudaMemcpyDefault;
  cuda_check(cudaMemcpy3D(&copy));

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array_;
  cuda_check(cudaCreateTextureObject(texture_.put(), &resource, &sampling, nullptr));
  if (with_surface) cuda_check(cudaCreateSurfaceObject(surface_.put(), &resource));
}

}  // namespace warpmark
