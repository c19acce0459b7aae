// Describing an array to Hopper's copy engine.
#pragma once

#include <array>
#include <cstdint>

#include <warpmark/detail/driver.hpp>

namespace warpmark {

/// One dimension, in elements. Strides after the first must come to a multiple of 16 bytes.
struct TensorSide {
  std::int64_t size = 0;
  std::int64_t stride = 0;
  std::int64_t box = 0;  ///< What one copy takes.
};

/// For bulk tensor copies. The first side is the contiguous one.
template <typename T, std::size_t Rank>
CUtensorMap tensor_map(const T* data, const TensorSide (&sides)[Rank],
                       CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_NONE,
                       CUtensorMapL2promotion from_dram = CU_TENSOR_MAP_L2_PROMOTION_NONE) {
  // A copy only moves bits, so any type of the right size will do.
  static_assert(sizeof(T) == 2 || sizeof(T) == 4 || sizeof(T) == 8);
  constexpr std::array kTypes{CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, CU_TENSOR_MAP_DATA_TYPE_FLOAT32,
                              CU_TENSOR_MAP_DATA_TYPE_FLOAT64};
  std::array<cuuint64_t, Rank> sizes{};
  std::array<cuuint64_t, Rank> stride_bytes{};
  std::array<cuuint32_t, Rank> box{};
  std::array<cuuint32_t, Rank> every_element{};
  for (std::size_t n = 0; n < Rank; ++n) {
    sizes[n] = sides[n].size;
    stride_bytes[n] = sides[n].stride * sizeof(T);
    box[n] = sides[n].box;
    every_element[n] = 1;
  }
  CUtensorMap map{};
  driver::call<decltype(cuTensorMapEncodeTiled)>("cuTensorMapEncodeTiled", &map, kTypes[sizeof(T) / 4], Rank,
                                                 const_cast<T*>(data), sizes.data(), &stride_bytes[1], box.data(),
                                                 every_element.data(), CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle,
                                                 from_dram, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}

}  // namespace warpmark
