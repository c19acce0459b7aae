#include "kernels/support/texture.hpp"

#include <warpmark/device.hpp>
#include <warpmark/text.hpp>

namespace warpmark {
namespace {

template <typename T>
Texture over_linear_memory(DeviceSpan<const T> values, const cudaChannelFormatDesc& format) {
  std::size_t longest = 0;
  cuda_check(cudaDeviceGetTexture1DLinearMaxWidth(&longest, &format, current_device()));
  if (values.size > longest) throw CannotRun(concat("a texture holds at most ", longest, " elements on this card"));

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {const_cast<T*>(values.data), format, values.size_bytes()};
  const cudaTextureDesc sampling{};
  Texture texture;
  cuda_check(cudaCreateTextureObject(texture.put(), &resource, &sampling, nullptr));
  return texture;
}

}  // namespace

Texture linear_texture(DeviceSpan<const float> values) {
  return over_linear_memory(values, {32, 0, 0, 0, cudaChannelFormatKindFloat});
}

Texture linear_texture(DeviceSpan<const double> values) {
  return over_linear_memory(values, {32, 32, 0, 0, cudaChannelFormatKindSigned});
}

}  // namespace warpmark
