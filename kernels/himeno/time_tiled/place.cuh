// Where a thread is in its block's tile, for the two portable kernels, whose threads fetch their own points.
#pragma once

#include "kernels/himeno/time_tiled/plan.hpp"

namespace warpmark::himeno {

/// Points outside the grid read the boundary's values, so bnd = 0 holds them still.
template <typename Tile>
struct Place {
  static constexpr int kRimPoints = 2 * (Tile::kWidth + 2) + 2 * Tile::kHeight;
  static_assert(kRimPoints <= Tile::kThreads, "each point of the rim needs a thread to load it");

  int x = threadIdx.x % Tile::kWidth;
  int y = threadIdx.x / Tile::kWidth * Tile::kColumns;  // Of its first column. The others follow along j.
  unsigned columns[Tile::kColumns];                     // Their offsets in a plane.
  bool kept[Tile::kColumns];

  // The rim is the frame, one point wide, that sweep 0 reads around the tile. The first threads load a point each.
  bool loads_rim = threadIdx.x < kRimPoints;
  int2 rim = rim_point(loads_rim ? threadIdx.x : 0);
  unsigned rim_column;

  __device__ Place(const Layout& layout, const Share& share) {
    const auto column_at = [&](int dj, int dk) {
      return min(max(share.j.origin + dj, 0), layout.grid.nj - 1) * layout.row +
             min(max(share.k.origin + dk, 0), layout.grid.nk - 1);
    };
    for (int n = 0; n < Tile::kColumns; ++n) {
      kept[n] = share.k.keeps(x) && share.j.keeps(y + n);
      columns[n] = column_at(y + n, x);
    }
    rim_column = column_at(rim.y - 1, rim.x - 1);
  }

  __device__ static int2 rim_point(int n) {
    constexpr int kFrameWidth = Tile::kWidth + 2;
    if (n < 2 * kFrameWidth) return {n % kFrameWidth, n < kFrameWidth ? 0 : Tile::kHeight + 1};
    n -= 2 * kFrameWidth;
    return {n % 2 == 0 ? 0 : kFrameWidth - 1, 1 + n / 2};
  }
};

/// Where a plane starts. Those outside the grid are the boundary's, as for the columns.
__device__ inline std::int64_t origin_of(const Layout& layout, int plane) {
  return std::int64_t{min(max(plane, 0), layout.grid.ni - 1)} * static_cast<int>(layout.plane);
}

}  // namespace warpmark::himeno
