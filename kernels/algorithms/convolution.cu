// Each pixel and each weight is needed many times. Step by step they move nearer: the weights into the instructions,
// and the pixels into shared memory and then into registers.
#include <cuda_pipeline_primitives.h>

#include <cstdint>

#include <warpmark/launch.cuh>

#include "kernels/algorithms/convolution.hpp"
#include "kernels/support/prefetch.cuh"

namespace warpmark::convolution {
namespace {

constexpr int kLargestSide = 15;
constexpr int kBlockWidth = 64;
constexpr int kBlockHeight = kBlockThreads / kBlockWidth;
constexpr int kSeveral = 16;  // Pixels of a thread, one below the other.

__constant__ float constant_weights[kLargestSide * kLargestSide];
__constant__ float row_taps[kLargestSide];
__constant__ float column_taps[kLargestSide];

// It loads in any case, since the loads of a thread would otherwise wait for each other's branches.
__device__ float pixel_at(const Images& images, int x, int y) {
  const int inside_x = min(max(x, 0), images.width - 1);
  const int inside_y = min(max(y, 0), images.height - 1);
  const float pixel = __ldg(images.in + std::int64_t{inside_y} * images.width + inside_x);
  return x == inside_x && y == inside_y ? pixel : 0;
}

template <int Pixels>
__device__ void store(const Images& images, const float (&sums)[Pixels]) {
  const int x = blockIdx.x * kBlockWidth + threadIdx.x;
  const int top = (blockIdx.y * kBlockHeight + threadIdx.y) * Pixels;
  float* const first = images.out + std::int64_t{top} * images.width + x;
  const int rows_left = x < images.width ? images.height - top : 0;
#pragma unroll
  for (int n = 0; n < Pixels; ++n) {
    if (n < rows_left) first[n * images.width] = sums[n];
  }
}

/// Whether a block's pixels and their halo all lie in the image, so that none needs a check.
template <int Side, int Pixels>
__device__ bool is_inside(const Images& images) {
  const int left = blockIdx.x * kBlockWidth - Side / 2;
  const int top = blockIdx.y * kBlockHeight * Pixels - Side / 2;
  return left >= 0 && left + kBlockWidth + Side - 1 <= images.width &&  //
         top >= 0 && top + kBlockHeight * Pixels + Side - 1 <= images.height;
}

// Two loads for each multiply-add, or one if the weights are constant.
template <int Side, bool IsConstant>
__global__ void from_global_memory(Images images, const float* weights) {
  const int left = blockIdx.x * kBlockWidth + threadIdx.x - Side / 2;
  const int top = blockIdx.y * kBlockHeight + threadIdx.y - Side / 2;
  const auto weight = [&](int n) { return IsConstant ? constant_weights[n] : weights[n]; };
  float sum = 0;
  if (is_inside<Side, 1>(images)) {
#pragma unroll
    for (int y = 0; y < Side; ++y) {
      const float* const row = images.in + std::int64_t{top + y} * images.width + left;
#pragma unroll
      for (int x = 0; x < Side; ++x) sum += weight(y * Side + x) * row[x];
    }
  } else {
    for (int n = 0; n < Side * Side; ++n) sum += weight(n) * pixel_at(images, left + n % Side, top + n / Side);
  }
  store<1>(images, {sum});
}

/// A block's pixels, and their halo: those around them that the filter reaches.
template <int Side, int Pixels>
struct Tile {
  static constexpr int kWidth = kBlockWidth + Side - 1;
  static constexpr int kHeight = kBlockHeight * Pixels + Side - 1;
  float pixels[kHeight][kWidth];

  /// Each thread goes down its own column. Then all share out the columns that are left.
  template <typename Visit>
  __device__ static void for_own_places(const Visit& visit) {
#pragma unroll
    for (int y = 0; y < kHeight; y += kBlockHeight) {
      if (y + kBlockHeight <= kHeight || y + threadIdx.y < kHeight) visit(threadIdx.x, y + threadIdx.y);
    }
    for (unsigned n = threadIdx.y * kBlockWidth + threadIdx.x; n < (Side - 1) * kHeight; n += kBlockThreads)
      visit(kBlockWidth + n % (Side - 1), n / (Side - 1));
  }

  __device__ void load(const Images& images) {
    const int left = blockIdx.x * kBlockWidth - Side / 2;
    const int top = blockIdx.y * kBlockHeight * Pixels - Side / 2;
    if (is_inside<Side, Pixels>(images)) {
      const float* const corner = images.in + std::int64_t{top} * images.width + left;
      for_own_places([&](int x, int y) {
        __pipeline_memcpy_async(&pixels[y][x], corner + (y * images.width + x), sizeof(float));
      });
      __pipeline_commit();
      __pipeline_wait_prior(0);
    } else {
      for_own_places([&](int x, int y) { pixels[y][x] = pixel_at(images, left + x, top + y); });
    }
    __syncthreads();
  }
};

// While a block computes, it loads nothing. So it asks L2 for the pixels of a later block, and DRAM stays busy.
__device__ void prefetch_tile(const Images& images, int rows_ahead) {
  constexpr int kLinePixels = kCacheLineBytes / sizeof(float);
  constexpr int kLinesOfRow = kBlockWidth / kLinePixels;
  constexpr int kRows = kBlockHeight * kSeveral;
  const int line = threadIdx.y * kBlockWidth + threadIdx.x;
  const int x = blockIdx.x * kBlockWidth + line % kLinesOfRow * kLinePixels;
  const int y = blockIdx.y * kRows + rows_ahead + line / kLinesOfRow;
  if (line < kRows * kLinesOfRow && x < images.width && y < images.height)
    prefetch_to_l2(images.in + std::int64_t{y} * images.width + x);
}

// A thread with several pixels reads a column of the tile into registers once, and uses it for all of them.
template <int Side, int Pixels>
__global__ void from_a_tile(Images images, int rows_ahead) {
  __shared__ Tile<Side, Pixels> tile;
  if (rows_ahead > 0) prefetch_tile(images, rows_ahead);
  tile.load(images);
  float sums[Pixels] = {};
#pragma unroll Side < kLargestSide ? Side : 1
  for (int x = 0; x < Side; ++x) {
    float column[Pixels + Side - 1];
#pragma unroll
    for (int y = 0; y < Pixels + Side - 1; ++y) column[y] = tile.pixels[threadIdx.y * Pixels + y][threadIdx.x + x];
#pragma unroll
    for (int y = 0; y < Side; ++y) {
#pragma unroll
      for (int n = 0; n < Pixels; ++n) sums[n] += constant_weights[y * Side + x] * column[n + y];
    }
  }
  store(images, sums);
}

// Along the rows and then along the columns: 2 × Side multiply-adds in place of Side × Side.
template <int Side>
__global__ void separably(Images images, int rows_ahead) {
  __shared__ Tile<Side, kSeveral> tile;
  __shared__ float along_rows[Tile<Side, kSeveral>::kHeight][kBlockWidth];
  prefetch_tile(images, rows_ahead);
  tile.load(images);
  for (int y = threadIdx.y; y < tile.kHeight; y += kBlockHeight) {
    float sum = 0;
#pragma unroll
    for (int x = 0; x < Side; ++x) sum += row_taps[x] * tile.pixels[y][threadIdx.x + x];
    along_rows[y][threadIdx.x] = sum;
  }
  __syncthreads();
  float sums[kSeveral] = {};
#pragma unroll
  for (int y = 0; y < Side; ++y) {
#pragma unroll
    for (int n = 0; n < kSeveral; ++n)
      sums[n] += column_taps[y] * along_rows[threadIdx.y * kSeveral + n + y][threadIdx.x];
  }
  store(images, sums);
}

template <int Side>
void with_side(Method method, const Images& images, const float* weights, cudaStream_t stream) {
  const int pixels = method >= Method::kSeveralPixels ? kSeveral : 1;
  const LaunchShape shape{dim3(ceil_div(images.width, kBlockWidth), ceil_div(images.height, kBlockHeight * pixels)),
                          dim3(kBlockWidth, kBlockHeight)};
  if (method == Method::kPlain) launch(from_global_memory<Side, false>, shape, stream, images, weights);
  if (method == Method::kConstantWeights) launch(from_global_memory<Side, true>, shape, stream, images, weights);
  if (method == Method::kSharedTile) launch(from_a_tile<Side, 1>, shape, stream, images, 0);
  if (method == Method::kSeveralPixels) launch(from_a_tile<Side, kSeveral>, shape, stream, images, 0);
  // An eighth of L2. Lines from twice as far ahead are pushed out before their turn.
  const int rows_ahead = device_attribute(cudaDevAttrL2CacheSize) / 8 / sizeof(float) / images.width;
  if (method == Method::kPrefetched) launch(from_a_tile<Side, kSeveral>, shape, stream, images, rows_ahead);
  if (method == Method::kSeparable) launch(separably<Side>, shape, stream, images, rows_ahead);
}

}  // namespace

void set_constant_filter(int side) {
  float row[kLargestSide];
  float column[kLargestSide];
  for (int n = 0; n < kLargestSide; ++n) {
    row[n] = row_tap(n);
    column[n] = column_tap(n);
  }
  cuda_check(cudaMemcpyToSymbol(row_taps, row, sizeof(row)));
  cuda_check(cudaMemcpyToSymbol(column_taps, column, sizeof(column)));
  cuda_check(cudaMemcpyToSymbol(constant_weights, weights_of(side).data(), side * side * sizeof(float)));
}

void convolve(Method method, const Images& images, const float* weights, cudaStream_t stream) {
  (images.side == 3   ? with_side<3>
   : images.side == 5 ? with_side<5>
                      : with_side<kLargestSide>)(method, images, weights, stream);
}

}  // namespace warpmark::convolution
