// A model that writes one token uses each weight once. So its time is that of reading the weights: first get enough
// bytes on their way, and then have fewer bytes.
#include <warpmark/detail/pack.cuh>
#include <warpmark/launch.cuh>

#include "kernels/matmul/mat_vec.hpp"
#include "kernels/support/blas.hpp"
#include "kernels/support/block_sum.cuh"

namespace warpmark::mat_vec {
namespace {

constexpr int kRowThreads = 128;

/// The products of a row from column `first` on, `step` apart.
__device__ float products(const Bf16* weights, const Vectors& v, std::size_t row, int first, int step) {
  float sum = 0;
  for (int column = first; column < v.columns; column += step)
    sum += float(weights[row * v.columns + column]) * float(v.x[column]);
  return sum;
}

// Neighbouring threads read a whole row apart, and there are too few of them.
__global__ void thread_per_row(const Bf16* weights, Vectors v) {
  if (const std::size_t row = thread_index(); row < v.rows) v.y[row] = products(weights, v, row, 0, 1);
}

__global__ void warp_per_row(const Bf16* weights, Vectors v) {
  const std::size_t row = thread_index() / kWarpSize;
  if (row >= v.rows) return;
  const float sum = warp_sum(products(weights, v, row, lane(), kWarpSize));
  if (lane() == 0) v.y[row] = sum;
}

__global__ void block_per_row(const Bf16* weights, Vectors v) {
  const float sum = block_sum(products(weights, v, blockIdx.x, threadIdx.x, kRowThreads));
  if (threadIdx.x == 0) v.y[blockIdx.x] = sum;
}

// A thread asks for twice 16 bytes before it uses any. So a row of 4,096 is on its way all at once.
__global__ void __launch_bounds__(kBlockThreads) wide_loads(const Bf16* weights, Vectors v) {
  constexpr int kInFlight = 2;
  constexpr int kStep = kBlockThreads * Pack<Bf16>::kSize;
  const Bf16* const row = weights + std::size_t{blockIdx.x} * v.columns;
  float sum = 0;
  for (int first = threadIdx.x * Pack<Bf16>::kSize; first < v.columns; first += kInFlight * kStep) {
    Pack<Bf16> packs[kInFlight];
    Pack<Bf16> x[kInFlight] = {};
#pragma unroll
    for (int n = 0; n < kInFlight; ++n) {
      const int column = first + n * kStep;
      packs[n] = load_streaming(row + (column < v.columns ? column : first));
      if (column < v.columns) x[n] = *reinterpret_cast<const Pack<Bf16>*>(v.x + column);
    }
#pragma unroll
    for (int n = 0; n < kInFlight; ++n) {
#pragma unroll
      for (int i = 0; i < Pack<Bf16>::kSize; ++i) sum += float(packs[n][i]) * float(x[n][i]);
    }
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) v.y[blockIdx.x] = sum;
}

__device__ constexpr int place_value(int n) { return 1 << 4 * (n % 4); }

// Weight n of a word, times its place value and 2^-149. A conversion from int would be too slow. But a float whose
// exponent is zero is just its bits times 2^-149, and the card multiplies such a subnormal at full speed.
__device__ float unpacked(unsigned word, int n) { return __uint_as_float(word >> 16 * (n / 4) & 15 * place_value(n)); }

// The 2^149 is made up in two steps. The first keeps the products normal, and any x below 2^37 finite.
constexpr float kOntoX = 0x1p90F;
constexpr float kOntoSum = 0x1p59F;

// Of a block. They share the loads of x, which is four times as large as a row. More do not fit 128 registers.
constexpr int kInt4Rows = 14;
constexpr int kInt4Warps = 2;

__global__ void __launch_bounds__(kInt4Warps* kWarpSize, 8) in_four_bits(Int4Weights weights, Vectors v) {
  constexpr int kWeightsPerLoad = Pack<unsigned>::kSize * kWeightsPerWord;
  float sums[kInt4Rows] = {};
  for (unsigned first = threadIdx.x * kWeightsPerLoad; first < v.columns; first += blockDim.x * kWeightsPerLoad) {
    Pack<unsigned> words[kInt4Rows];
    Bf16 scales[kInt4Rows];
    const std::size_t at = std::size_t{blockIdx.x} * kInt4Rows * v.columns + first;
    const unsigned* row_words = weights.words + at / kWeightsPerWord;
    const Bf16* row_scale = weights.scales + at / kGroup;
#pragma unroll
    for (int r = 0; r < kInt4Rows; ++r) {
      words[r] = load_streaming(row_words);
      scales[r] = *row_scale;
      if (blockIdx.x * kInt4Rows + r + 1 < v.rows) {  // Past the end, the last row is read again.
        row_words += v.columns / kWeightsPerWord;
        row_scale += v.columns / kGroup;
      }
    }
    float products[kInt4Rows] = {};
    float sum_of_x = 0;  // Each weight's - 8 is taken care of at once, for all rows.
#pragma unroll
    for (int word = 0; word < Pack<unsigned>::kSize; ++word) {
      const auto x = *reinterpret_cast<const Pack<Bf16>*>(v.x + first + word * kWeightsPerWord);
#pragma unroll
      for (int n = 0; n < kWeightsPerWord; ++n) {
        sum_of_x += float(x[n]);
        const float factor = float(x[n]) * (kOntoX / place_value(n));
#pragma unroll
        for (int r = 0; r < kInt4Rows; ++r) products[r] += unpacked(words[r][word], n) * factor;
      }
    }
#pragma unroll
    for (int r = 0; r < kInt4Rows; ++r) sums[r] += float(scales[r]) * (products[r] * kOntoSum - 8 * sum_of_x);
  }

  __shared__ float of_warp[kInt4Warps][kInt4Rows];
#pragma unroll
  for (int r = 0; r < kInt4Rows; ++r) {
    const float sum = warp_sum(sums[r]);
    if (lane() == 0) of_warp[threadIdx.x / kWarpSize][r] = sum;
  }
  __syncthreads();
  const int row = blockIdx.x * kInt4Rows + threadIdx.x;
  if (threadIdx.x < kInt4Rows && row < v.rows) v.y[row] = of_warp[0][threadIdx.x] + of_warp[1][threadIdx.x];
}

}  // namespace

void multiply(Method method, const Bf16* weights, const Vectors& v, cudaStream_t stream) {
  switch (method) {
    case Method::kThreadPerRow:
      return launch(thread_per_row, one_thread_each(v.rows, kWarpSize), stream, weights, v);
    case Method::kWarpPerRow:
      return launch(warp_per_row, one_thread_each(std::size_t{kWarpSize} * v.rows), stream, weights, v);
    case Method::kBlockPerRow:
      return launch(block_per_row, {dim3(v.rows), kRowThreads}, stream, weights, v);
    case Method::kWideLoads:
      return launch(wide_loads, {dim3(v.rows), kBlockThreads}, stream, weights, v);
    case Method::kCublas:
      return blas::gemm_transposed(v.x, weights, v.y, 1, v.rows, v.columns, stream);
  }
}

void multiply(const Int4Weights& weights, const Vectors& v, cudaStream_t stream) {
  launch(in_four_bits, {dim3(ceil_div(v.rows, kInt4Rows)), kInt4Warps * kWarpSize}, stream, weights, v);
}

}  // namespace warpmark::mat_vec
