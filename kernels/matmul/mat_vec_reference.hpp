// The inputs of a product, and what it should give.
#pragma once

#include <vector>

#include <warpmark/random.hpp>

#include "kernels/matmul/mat_vec.hpp"
#include "kernels/support/all_cores.hpp"

namespace warpmark::mat_vec {

inline constexpr Random<Bf16> kX{.seed = 1, .low = -1, .high = 1};
inline constexpr Random<Bf16> kWeights{.seed = 2, .low = -1, .high = 1};
inline constexpr Random<unsigned> kWords{.seed = 3, .low = 0, .high = ~0U};
inline constexpr Random<Bf16> kScales{.seed = 4, .low = 0.05F, .high = 0.2F};

inline std::vector<double> product_on_host(int rows, int columns, bool in_four_bits) {
  const auto weight = [&](std::size_t i) -> double {
    if (!in_four_bits) return static_cast<float>(kWeights(i));
    const unsigned bits = kWords(i / kWeightsPerWord) >> 4 * (i % kWeightsPerWord) & 15U;
    return (bits - 8.0) * static_cast<float>(kScales(i / kGroup));
  };
  std::vector<double> y(rows);
  on_all_cores(y.size(), [&](std::size_t row) {
    double sum = 0;
    for (int column = 0; column < columns; ++column)
      sum += weight(row * columns + column) * static_cast<float>(kX(column));
    y[row] = sum;
  });
  return y;
}

}  // namespace warpmark::mat_vec
