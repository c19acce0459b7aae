#pragma once

#include <cuda_bf16.h>
#include <cuda_runtime_api.h>

#include <cmath>
#include <vector>

namespace warpmark::rms_norm {

using Bf16 = __nv_bfloat16;

enum class Method { kScalar, kWideLoads, kRegisters, kSeveralBlocks };

inline constexpr float kEpsilon = 1e-5F;
inline constexpr int kMostColumns = 16384;  ///< What a block holds in registers.

/// Each row of `in` is divided by its root mean square, and multiplied by `weights`. `columns` is a multiple of 8,
/// and `out` does not overlap `in`.
struct Norm {
  const Bf16* in;
  const Bf16* weights;
  Bf16* out;
  int rows;
  int columns;
};

void normalise(Method method, const Norm& norm, cudaStream_t stream);

/// `sum` becomes `in` + `residual`, and is normalised in place of `in`: by two kernels, or by one.
void add_and_normalise(bool fused, const Norm& norm, const Bf16* residual, Bf16* sum, cudaStream_t stream);

/// What multiplies each row of `value(i)`, on the host.
template <typename Value>
std::vector<double> factors_of(const Value& value, std::size_t rows, std::size_t columns) {
  std::vector<double> factors(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    double squares = 0;
    for (std::size_t i = row * columns; i < (row + 1) * columns; ++i) {
      const double x = value(i);
      squares += x * x;
    }
    factors[row] = 1 / std::sqrt(squares / static_cast<double>(columns) + kEpsilon);
  }
  return factors;
}

}  // namespace warpmark::rms_norm
