#pragma once

#include <vector_types.h>

#include <array>
#include <string_view>
#include <type_traits>

#include <warpmark/types.hpp>

namespace warpmark {
namespace detail {

template <typename T>
constexpr const char* scalar_name() {
  if constexpr (std::is_integral_v<T>) {
    constexpr std::array kSigned{"int8", "int16", "int", "", "int64"};
    constexpr std::array kUnsigned{"uint8", "uint16", "uint32", "", "uint64"};
    return (std::is_signed_v<T> ? kSigned : kUnsigned)[sizeof(T) / 2];
  } else if constexpr (kIsOneOf<T, float, double>) {
    return sizeof(T) == sizeof(float) ? "float" : "double";
  } else if constexpr (kIsOneOf<T, __half, __nv_bfloat16>) {
    return kIsOneOf<T, __half> ? "half" : "bf16";
  } else {
    static_assert(kIsNarrowFloat<T>, "give the type a static `kName`, or specialise warpmark::kTypeName for it");
    return kIsOneOf<T, __nv_fp8_e4m3> ? "fp8_e4m3" : "fp8_e5m2";
  }
}

/// `float4`, and after a digit `uint8x4`.
template <typename T>
inline constexpr auto kVectorName = [] {
  const std::string_view scalar = scalar_name<ScalarOf<T>>();
  std::array<char, 16> name{};
  std::size_t length = scalar.copy(name.data(), scalar.size());
  if (scalar.back() <= '9') name[length++] = 'x';
  name[length] = '0' + kComponents<T>;
  return name;
}();

template <typename T>
constexpr const char* type_name() {
  if constexpr (requires { T::kName; }) {
    return T::kName;
  } else if constexpr (kIsVector<T>) {
    return kVectorName<T>.data();
  } else {
    return scalar_name<T>();
  }
}

}  // namespace detail

/// How a type stands in names. For one of your own, specialise this or give it a static `kName`.
template <typename T>
inline constexpr const char* kTypeName = detail::type_name<T>();
template <>
inline constexpr const char* kTypeName<void> = "";

}  // namespace warpmark
