#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <vector>

namespace warpmark::convolution {

enum class Method { kPlain, kConstantWeights, kSharedTile, kSeveralPixels, kPrefetched, kSeparable };

/// A filter is the product of a row of taps and a column of taps, so that every method can apply it. The taps are whole
/// numbers, whose sums are exact in any order, and are not symmetric, so that a filter that is turned round is wrong.
inline float row_tap(int x) { return static_cast<float>(1 + x % 4); }
inline float column_tap(int y) { return static_cast<float>(1 + y * y % 5); }

inline std::vector<float> weights_of(int side) {
  std::vector<float> weights;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) weights.push_back(column_tap(y) * row_tap(x));
  }
  return weights;
}

/// Pixels beyond the edge count as 0. `side` is 3, 5 or 15.
struct Images {
  const float* in;
  float* out;
  int width;
  int height;
  int side;
};

/// Copies the filter to constant memory, where all methods but the first look for it.
void set_constant_filter(int side);

void convolve(Method method, const Images& images, const float* weights, cudaStream_t stream);

/// Pixel `i` of the result, on the host.
template <typename Image>
double convolved(const Image& in, int width, int height, int side, std::size_t i) {
  double sum = 0;
  for (int n = 0; n < side * side; ++n) {
    const int x = static_cast<int>(i % width) + n % side - side / 2;
    const int y = static_cast<int>(i / width) + n / side - side / 2;
    if (x >= 0 && x < width && y >= 0 && y < height)
      sum += column_tap(n / side) * row_tap(n % side) * in[std::size_t{1} * y * width + x];
  }
  return sum;
}

}  // namespace warpmark::convolution
