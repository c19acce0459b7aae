// Describing an array to Hopper's copy engine.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "kernels/support/driver.hpp"

namespace warpmark {

/// One dimension, in elements. Strides after the first must come to a multiple of 16 bytes.
struct TensorSide {
  std::int64_t size = 0;
  std::int64_t stride = 0;
  std::int64_t box = 0;  ///< What one copy takes.
};

/// For `hopper::copy_box`. The first side is the contiguous one.
template <typename T>
CUtensorMap tensor_map(const T* data, const std::array<TensorSide, 4>& sides) {
  static_assert(std::is_floating_point_v<T>);
  std::array<cuuint64_t, 4> sizes{};
  std::array<cuuint64_t, 4> stride_bytes{};
  std::array<cuuint32_t, 4> box{};
  const std::array<cuuint32_t, 4> every_element{1, 1, 1, 1};
  for (std::size_t n = 0; n < sides.size(); ++n) {
    sizes[n] = sides[n].size;
    stride_bytes[n] = sides[n].stride * sizeof(T);
    box[n] = sides[n].box;
  }
  CUtensorMap map{};
  driver::call<decltype(cuTensorMapEncodeTiled)>(
      "cuTensorMapEncodeTiled", &map,
      std::is_same_v<T, float> ? CU_TENSOR_MAP_DATA_TYPE_FLOAT32 : CU_TENSOR_MAP_DATA_TYPE_FLOAT64, sides.size(),
      const_cast<T*>(data), sizes.data(), &stride_bytes[1], box.data(), every_element.data(),
      CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE,
      CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}

}  // namespace warpmark
