// Textures have no `double`, so its two halves are fetched as integers.
#pragma once

#include <type_traits>

namespace warpmark {

template <typename T>
using Texel = std::conditional_t<std::is_same_v<T, double>, int2, T>;

__device__ inline float value_of(float texel) { return texel; }
__device__ inline double value_of(int2 halves) { return __hiloint2double(halves.y, halves.x); }

}  // namespace warpmark
