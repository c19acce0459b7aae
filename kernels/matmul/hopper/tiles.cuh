// The parts that the products with wgmma share: which tile a block makes, and how it comes in and goes out.
#pragma once

#include <cuda/ptx>
#include <cuda_bf16.h>

#include <warpmark/launch.cuh>

#include "kernels/matmul/tensor_mat_mul.hpp"
#include "kernels/matmul/wgmma.cuh"
#include "kernels/support/tensor_map.hpp"

namespace warpmark::tensor_mat_mul {

using Bf16 = __nv_bfloat16;

inline constexpr int kTileRows = 2 * wgmma::kRows;  // The sums of two groups take half of the registers.
inline constexpr int kTileColumns = wgmma::kColumns;
inline constexpr int kMultiplyingWarps = 8;
inline constexpr int kLine = 128 / sizeof(Bf16);  // The longest row that can be swizzled.
inline constexpr int kStages = 4;                 // All that fit in shared memory.

/// A slice of a and b. b comes in two halves, each of the size of a.
struct alignas(1024) Stage {
  Bf16 a[kTileRows][kLine];
  Bf16 b[kTileColumns][kLine];
};

/// A quarter of a warp's results on their way out: 16 lines, each of 8 pieces of 16 bytes.
struct alignas(1024) Patch {
  __nv_bfloat162 pairs[16][8][4];
};

struct Shared {
  Stage stages[kStages];
  Patch patches[kMultiplyingWarps][2];
  hopper::Arrival filled[kStages];
  hopper::Arrival emptied[kStages];
};

struct Corner {
  int row, column;
};

/// A product as the kernels see it. The `Cluster` blocks of a cluster make tiles that lie below each other.
template <int Cluster>
struct Tiles {
  CUtensorMap a, b, c;
  int down, across, slices;

  static Tiles of(const Product<Bf16>& product) {
    const auto matrix = [](const Bf16* data, int rows, int columns, int box_rows) {
      return tensor_map(data, {{columns, 1, kLine}, {rows, columns, box_rows}}, CU_TENSOR_MAP_SWIZZLE_128B);
    };
    return {matrix(product.a, product.m, product.k, kTileRows),
            matrix(product.b, product.n, product.k, kTileRows),
            matrix(product.c, product.m, product.n, 16),
            ceil_div(product.m, Cluster * kTileRows),
            ceil_div(product.n, kTileColumns),
            ceil_div(product.k, kLine)};
  }

  /// Those of a cluster count as one.
  [[nodiscard]] __host__ __device__ int count() const { return down * across; }

  /// Tiles go in bands, so that those that are made together form a square, which shares the most of a and b in L2.
  [[nodiscard]] __device__ Corner corner_of(int tile) const {
    constexpr int kBand = 2048 / (Cluster * kTileRows);  // An H100 makes about 2048 × 2048 results at once.
    const int top = tile / (kBand * across) * kBand;
    const int height = min(kBand, down - top);
    const int in_band = tile - top * across;
    const int block = blockIdx.x % Cluster;
    return {((top + in_band % height) * Cluster + block) * kTileRows, in_band / height * kTileColumns};
  }
};

__device__ inline Shared& set_up_shared(int cluster) {
  extern __shared__ __align__(1024) char memory[];
  auto& shared = *reinterpret_cast<Shared*>(memory);
  if (threadIdx.x == 0) {
    for (hopper::Arrival& filled : shared.filled) filled.initialize();
    for (hopper::Arrival& emptied : shared.emptied) emptied.initialize(cluster * kMultiplyingWarps);
  }
  hopper::sync_cluster();
  return shared;
}

/// By one thread. In a cluster of two, each block fetches half of b, and the copy engine hands it to both.
template <int Cluster>
__device__ void fetch(Stage& stage, hopper::Arrival& filled, const Tiles<Cluster>& tiles, Corner corner, int slice) {
  const auto copy = [&](void* to, const CUtensorMap& matrix, int row, auto... to_blocks) {
    cuda::ptx::cp_async_bulk_tensor(cuda::ptx::space_cluster, cuda::ptx::space_global, to, &matrix,
                                    {slice * kLine, row}, filled.handle(), to_blocks...);
  };
  filled.expect(sizeof(Stage));
  copy(stage.a, tiles.a, corner.row);
  if constexpr (Cluster == 1) {
    copy(stage.b, tiles.b, corner.column);
    copy(stage.b + kTileRows, tiles.b, corner.column + kTileRows);
  } else {
    const int half = blockIdx.x % 2 * kTileRows;
    copy(stage.b + half, tiles.b, corner.column + half, std::uint16_t{0b11});
  }
}

/// Starts a batch that adds the stage's product to the sums. The first slice replaces them.
__device__ inline void start_multiplying(wgmma::Sums<Bf16>& sums, const Stage& stage, int warp, int slice) {
  constexpr unsigned kBytesOf8Rows = 8 * sizeof(stage.a[0]);
  const std::uint64_t a = wgmma::describe(stage.a[warp / 4 * wgmma::kRows], kBytesOf8Rows, true);
  const std::uint64_t b = wgmma::describe(stage.b, kBytesOf8Rows, true);
  wgmma::begin_batch();
#pragma unroll
  for (int n = 0; n < 4; ++n)
    wgmma::multiply(sums, wgmma::advanced(a, 32 * n), wgmma::advanced(b, 32 * n), slice > 0 || n > 0);
  wgmma::end_batch();
}

/// A warp's 16 rows of a finished tile. Rounded, they take half the registers of their sums.
class Results {
 public:
  static constexpr int kQuarters = 4;

  Results() = default;
  __device__ Results(const wgmma::Sums<Bf16>& sums, Corner corner, int warp)
      : corner_{corner.row + 16 * warp, corner.column} {
#pragma unroll
    for (int piece = 0; piece < kTileColumns / 8; ++piece) {
      pairs_[piece][0] = __floats2bfloat162_rn(sums[piece][0], sums[piece][1]);
      pairs_[piece][1] = __floats2bfloat162_rn(sums[piece][2], sums[piece][3]);
    }
  }

  /// By the copy engine, which leaves out what lies outside c. The warp waits only for the patch to be free.
  __device__ void store(int quarter, Patch (&patches)[2], const CUtensorMap& c) const {
    Patch& patch = patches[quarter % 2];
    if (lane() == 0) cuda::ptx::cp_async_bulk_wait_group_read(cuda::ptx::n32_t<1>{});
    __syncwarp();
#pragma unroll
    for (int piece = 0; piece < 8; ++piece) {
      const int row = lane() / 4;
      // The swizzle puts the same piece of 8 rows in 8 different places, and so in different banks.
      patch.pairs[row][piece ^ row][lane() % 4] = pairs_[8 * quarter + piece][0];
      patch.pairs[row + 8][piece ^ row][lane() % 4] = pairs_[8 * quarter + piece][1];
    }
    cuda::ptx::fence_proxy_async(cuda::ptx::space_shared);
    __syncwarp();
    if (lane() == 0) {
      cuda::ptx::cp_async_bulk_tensor(cuda::ptx::space_global, cuda::ptx::space_shared, &c,
                                      {corner_.column + quarter * kLine, corner_.row}, &patch);
      cuda::ptx::cp_async_bulk_commit_group();
    }
  }

  __device__ void store_all(Patch (&patches)[2], const CUtensorMap& c) const {
#pragma unroll
    for (int quarter = 0; quarter < kQuarters; ++quarter) store(quarter, patches, c);
  }

 private:
  __nv_bfloat162 pairs_[kTileColumns / 8][2];
  Corner corner_;
};

/// Before the block ends, and its shared memory with it.
__device__ inline void wait_for_stores() { cuda::ptx::cp_async_bulk_wait_group_read(cuda::ptx::n32_t<0>{}); }

}  // namespace warpmark::tensor_mat_mul
