// A transpose reads rows and writes columns, so one side cannot coalesce. Turning a tile in shared memory repairs
// that, but reading the tile by column sends a whole warp to one bank. A spare word a row gives each lane its own.
#include <warpmark/launch.cuh>

#include "kernels/memory/transpose.hpp"
#include "kernels/support/blas.hpp"

namespace warpmark::transpose {
namespace {

constexpr int kTile = 64;  // Rows of 256 bytes or more, and 16 loads in flight for each thread.
constexpr int kBlockRows = kBlockThreads / kWarpSize;

/// Calls `visit(y, x)` for this thread's elements of a tile that has `height` rows and `width` columns left.
template <typename Visit>
__device__ void for_each_in_tile(int height, int width, const Visit& visit) {
#pragma unroll
  for (int n = 0; n < kTile * kTile / kBlockThreads; ++n) {
    const int y = threadIdx.y + n / (kTile / kWarpSize) * kBlockRows;
    const int x = threadIdx.x + n % (kTile / kWarpSize) * kWarpSize;
    if (y < height && x < width) visit(y, x);
  }
}

template <typename T>
__global__ void transpose_naive(const T* __restrict__ in, T* __restrict__ out, int rows, int columns) {
  const std::size_t top = blockIdx.x * kTile;
  const std::size_t left = blockIdx.y * kTile;
  for_each_in_tile(rows - top, columns - left,
                   [&](int y, int x) { out[(left + x) * rows + top + y] = in[(top + y) * columns + left + x]; });
}

template <typename T, int Padding>
__global__ void transpose_tile(const T* __restrict__ in, T* __restrict__ out, int rows, int columns) {
  __shared__ T tile[kTile][kTile + Padding];
  const std::size_t top = blockIdx.x * kTile;
  const std::size_t left = blockIdx.y * kTile;
  for_each_in_tile(rows - top, columns - left, [&](int y, int x) { tile[y][x] = in[(top + y) * columns + left + x]; });
  __syncthreads();
  for_each_in_tile(columns - left, rows - top, [&](int y, int x) { out[(left + y) * rows + top + x] = tile[x][y]; });
}

}  // namespace

template <typename T>
void transpose(Method method, const T* in, T* out, int rows, int columns, cudaStream_t stream) {
  if (method == Method::kCublas) return blas::transpose(in, out, rows, columns, stream);
  const auto tiled = method == Method::kPaddedTile ? transpose_tile<T, 1> : transpose_tile<T, 0>;
  const LaunchShape shape{dim3(ceil_div(rows, kTile), ceil_div(columns, kTile)), dim3(kWarpSize, kBlockRows)};
  launch(method == Method::kNaive ? transpose_naive<T> : tiled, shape, stream, in, out, rows, columns);
}

template void transpose(Method, const float*, float*, int, int, cudaStream_t);
template void transpose(Method, const double*, double*, int, int, cudaStream_t);

}  // namespace warpmark::transpose
