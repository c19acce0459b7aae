// The 19-point stencil, stated once for the CPU and the GPU. Variants differ only in how they fetch its operands.
#pragma once

#include <warpmark/units.hpp>

#include "kernels/himeno/problem.hpp"

namespace warpmark::himeno {

/// The share of the residual that a sweep adds to the pressure.
template <typename T>
inline constexpr T kOmega = static_cast<T>(0.8);

/// One point's residual. `c(which)` gives its coefficients, and `p(di, dj, dk)` the old pressure around it.
template <typename Coefficients, typename Pressure>
WARPMARK_HOST_DEVICE auto residual(const Coefficients& c, const Pressure& p) {
  const auto sum = c(kA0) * p(1, 0, 0) + c(kA1) * p(0, 1, 0) + c(kA2) * p(0, 0, 1) +
                   c(kB0) * (p(1, 1, 0) - p(1, -1, 0) - p(-1, 1, 0) + p(-1, -1, 0)) +
                   c(kB1) * (p(0, 1, 1) - p(0, -1, 1) - p(0, 1, -1) + p(0, -1, -1)) +
                   c(kB2) * (p(1, 0, 1) - p(-1, 0, 1) - p(1, 0, -1) + p(-1, 0, -1)) +  //
                   c(kC0) * p(-1, 0, 0) + c(kC1) * p(0, -1, 0) + c(kC2) * p(0, 0, -1) + c(kWrk1);
  return (sum * c(kA3) - p(0, 0, 0)) * c(kBnd);
}

/// What a sweep reads and writes.
template <typename T>
struct Fields {
  Layout layout;
  const T* coefficients;
  const T* pressure;
  T* out;  ///< Laid out as the pressure. Its boundary keeps its values.

  /// The two operands of `residual`, straight from memory. Not for interleaved coefficients.
  [[nodiscard]] WARPMARK_HOST_DEVICE auto coefficients_of(int i, int j, int k) const {
    return [first = coefficients + layout.first_coefficient_at(i, j, k), step = layout.coefficient_step](int which) {
      return first[which * step];
    };
  }
  [[nodiscard]] WARPMARK_HOST_DEVICE auto pressure_around(int i, int j, int k) const {
    return [centre = pressure + layout.at(i, j, k), plane = layout.plane, row = std::int64_t{layout.row}](
               int di, int dj, int dk) { return centre[di * plane + dj * row + dk]; };
  }
  [[nodiscard]] WARPMARK_HOST_DEVICE T residual_at(int i, int j, int k) const {
    return residual(coefficients_of(i, j, k), pressure_around(i, j, k));
  }
};

}  // namespace warpmark::himeno
