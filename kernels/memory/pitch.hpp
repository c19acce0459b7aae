#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace warpmark::pitch {

template <typename T>
struct Image {
  T* data;
  std::size_t width;
  std::size_t height;
  std::size_t pitch;  ///< Elements from one row to the next.
};

template <typename T>
void negate(const Image<T>& image, cudaStream_t stream);

}  // namespace warpmark::pitch
