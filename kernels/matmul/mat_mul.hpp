#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <limits>
#include <vector>

#include <warpmark/random_values.hpp>
#include <warpmark/verify.hpp>

namespace warpmark::mat_mul {

enum class Method { kNaive, kSharedTiles, kRegisterTiles, kCublas };

/// The side of a matrix must be a multiple of this.
inline constexpr int kBlockTile = 128;

/// c = a b, for row-major squares of side `n`.
template <typename T>
void multiply(Method method, const T* a, const T* b, T* c, int n, cudaStream_t stream);

template <typename T>
void multiply_on_cpu(const T* a, const T* b, T* c, std::size_t n) {
  for (std::size_t row = 0; row < n; ++row) {
    for (std::size_t column = 0; column < n; ++column) c[row * n + column] = 0;
    for (std::size_t k = 0; k < n; ++k) {
      for (std::size_t column = 0; column < n; ++column) c[row * n + column] += a[row * n + k] * b[k * n + column];
    }
  }
}

/// Freivalds' check, in n² steps: c v must equal a (b v) for a random v. For entries of a and b within ±1, it sees one
/// wrong element of c, and it sees TF32 in place of `float`.
template <typename T>
Verdict is_product(const Random<T>& a, const Random<T>& b, const std::vector<T>& c, std::size_t n) {
  const auto times = [n](const auto& matrix, const std::vector<double>& vector) {
    std::vector<double> product(n);
    for (std::size_t row = 0; row < n; ++row) {
      for (std::size_t k = 0; k < n; ++k) product[row] += matrix(row * n + k) * vector[k];
    }
    return product;
  };
  std::vector<double> v(n);
  for (std::size_t k = 0; k < n; ++k) v[k] = Random<double>{.seed = 3}(k);
  const std::vector<double> actual = times([&](std::size_t i) { return c[i]; }, v);
  const std::vector<double> expected = times(a, times(b, v));
  Tolerance tolerance;
  tolerance.absolute = 64.0 * static_cast<double>(n) * std::numeric_limits<T>::epsilon();
  return matches_on_host(
      actual.data(), n, [&](std::size_t row) { return expected[row]; }, tolerance);
}

}  // namespace warpmark::mat_mul
