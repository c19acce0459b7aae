// The host's side: exact values, and the error bounds of the CUDA programming guide's tables of mathematical functions.
#include "kernels/execution/fast_math.hpp"

#include <cmath>

namespace warpmark::fast_math {

double exact(Function function, float x) {
  const double wide = x;
  switch (function) {
    case Function::kSin:
      return std::sin(wide);
    case Function::kExp:
      return std::exp(wide);
    case Function::kLog:
      return std::log(wide);
    case Function::kPow:
      return std::pow(wide, kOperand);
    case Function::kDivide:
      break;
  }
  return kOperand / wide;
}

double ulp_at(double value) {
  constexpr int kFractionBits = 23;
  return std::ldexp(1.0, std::ilogb(static_cast<float>(value)) - kFractionBits);
}

double allowed_error(Function function, bool intrinsic, float x) {
  const double ulp = ulp_at(exact(function, x));
  switch (function) {
    case Function::kSin:
      return intrinsic ? std::exp2(-21.41) : 2 * ulp;
    case Function::kExp:
      return (intrinsic ? 2 + std::floor(std::abs(1.173 * x)) : 2) * ulp;
    case Function::kLog:
      return (intrinsic ? 3 : 1) * ulp;
    case Function::kDivide:
      return (intrinsic ? 2 : 0) * ulp;
    case Function::kPow:
      break;
  }
  if (!intrinsic) return 4 * ulp;
  // The guide defines __powf as exp2f(y * __log2f(x)), and allows each of those two 2 ULP.
  const double exponent_error = kOperand * 2 * ulp_at(std::log2(x)) + ulp_at(kOperand * std::log2(x)) / 2;
  return exact(function, x) * (std::exp2(exponent_error) - 1) + 2 * ulp;
}

}  // namespace warpmark::fast_math
