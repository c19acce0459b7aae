#pragma once

#include <cuda_runtime_api.h>

#include <warpmark/span.hpp>

namespace warpmark::fast_math {

enum class Function {
  kSin,
  kExp,
  kLog,
  kPow,     ///< x to the power of kOperand
  kDivide,  ///< kOperand over x
};

inline constexpr float kOperand = 2.5F;
inline constexpr float kSpacing = 1.0F / 1024;  // Between the arguments of one sum.

/// sums[i] = f(x) + f(x + kSpacing) + … for `terms` terms, from x = arguments[i % arguments.size].
using Sum = void(Function function, DeviceSpan<const float> arguments, int terms, DeviceSpan<float> sums,
                 cudaStream_t stream);
Sum sum_accurately;
Sum sum_by_intrinsics;
Sum sum_under_flag;  ///< The source of the first, built with -use_fast_math.

/// The function in double, which is exact as far as a float can tell.
double exact(Function function, float x);

/// The distance between floats near `value`: its unit in the last place.
double ulp_at(double value);

/// How far from the correctly rounded result the CUDA programming guide allows a result to be. For the intrinsics,
/// x must be within ±π for sin, and at least 2 for log and pow.
double allowed_error(Function function, bool intrinsic, float x);

}  // namespace warpmark::fast_math
