// Which columns and planes each worker of a time-tiled pass takes. A worker is a block, or a cluster of them.
//
// A sweep's result is wrong one column further in from the tile's edge than its input was. So tiles overlap and only
// their middles are kept, except at the grid's boundary, which no sweep changes.
#pragma once

#include <algorithm>
#include <vector>

#include <warpmark/units.hpp>

#include "kernels/himeno/problem.hpp"

namespace warpmark::himeno {

struct TileShape {
  int width = 0;              ///< Along k.
  int height = 0;             ///< Along j.
  int depth = 0;              ///< Sweeps.
  int ring = 0;               ///< The kernel makes its steps so many at a time.
  int lead = 2 * depth;       ///< The steps that fill the pipeline of sweeps and drain it.
  int overlap_k = depth - 1;  ///< The columns on either side that are not kept. No fewer than this will do.
  int block_height = height;  ///< Less than the tile's, if the worker is a cluster.
};

/// A tile along one side of the grid.
struct Stretch {
  int origin = 0;
  int first_kept = 0;
  int end_kept = 0;

  [[nodiscard]] WARPMARK_HOST_DEVICE bool keeps(int offset) const {
    return origin + offset >= first_kept && origin + offset < end_kept;
  }
};

/// The tiles along one side of the grid.
struct Side {
  int points = 0;
  int tile = 0;
  int overlap = 0;
  int left_out = 0;  ///< So many of the last tiles are swept in another way.

  [[nodiscard]] WARPMARK_HOST_DEVICE int tiles() const {
    return (points <= tile ? 1 : ceil_div(points - 2 * overlap, tile - 2 * overlap)) - left_out;
  }
  [[nodiscard]] WARPMARK_HOST_DEVICE Stretch stretch(int n) const {
    const int origin = n * (tile - 2 * overlap);
    return {origin, n == 0 ? 1 : origin + overlap, origin + tile >= points ? points - 1 : origin + tile - overlap};
  }
};

struct Share {
  Stretch j;
  Stretch k;
  Planes planes;
};

/// A part of a tile that is one warp wide. Its rows are shared out among a stack of blocks.
struct Strip {
  Stretch j;
  Stretch k;
  int block = 0;  ///< In the stack.
  int blocks = 0;
};

/// The tiles that fill whole waves march through all planes. The rest are cut along i, so that they fill the card too.
struct Plan {
  Side j;
  Side k;
  Planes planes;
  int whole_tiles = 0;
  int cut_tiles = 0;
  int piece_length = 0;
  int first_worker = 0;  ///< Of this launch.
  int workers = 0;
  // These workers belong to the pass's other launch, and `workers` does not count them.
  int first_skipped = 0;
  int skipped = 0;
  /// Tiles are counted in bands so wide that a wave is a square, and finds most of its overlaps in L2.
  int band = 1;
  std::int64_t steps = 0;  ///< How long the whole pass should take.
  /// The last clusters along j may reach beyond the grid. If their spare blocks can sweep the last tiles along k, in
  /// strips, then those are left out, and these are the strips.
  Side spare_j{};

  /// How many of this launch's workers march through all planes. They come first.
  [[nodiscard]] int whole_workers() const {
    return skipped > 0 && first_skipped < whole_tiles ? 0 : std::clamp(whole_tiles - first_worker, 0, workers);
  }

  [[nodiscard]] WARPMARK_HOST_DEVICE Share share_of(int worker) const {
    worker += first_worker;
    if (worker >= first_skipped) worker += skipped;
    int tile = worker;
    Planes own = planes;
    if (worker >= whole_tiles) {
      tile = whole_tiles + (worker - whole_tiles) % cut_tiles;
      own.first += (worker - whole_tiles) / cut_tiles * piece_length;
      own.end = own.first + piece_length < planes.end ? own.first + piece_length : planes.end;
    }
    const int first_column = tile / (band * j.tiles()) * band;
    const int in_band = tile % (band * j.tiles());
    const int columns = first_column + band < k.tiles() ? band : k.tiles() - first_column;
    return {j.stretch(in_band / columns), k.stretch(first_column + in_band % columns), own};
  }

  /// What the warps in the `n`th column of one of a cluster's blocks sweep. It has no blocks if there is nothing.
  [[nodiscard]] WARPMARK_HOST_DEVICE Strip strip_of(const Share& share, int block, int block_height, int n) const {
    const int rows = j.points - share.j.origin < j.tile ? j.points - share.j.origin : j.tile;
    const int in_grid = ceil_div(rows, block_height);
    if (block < in_grid)
      return {share.j, {share.k.origin + n * kWarpSize, share.k.first_kept, share.k.end_kept}, block, in_grid};
    if (k.left_out == 0) return {};
    const int spare = share.k.origin / (k.tile - 2 * k.overlap) * (k.tile / kWarpSize) + n;
    const Stretch along_j = spare < spare_j.tiles() ? spare_j.stretch(spare) : Stretch{j.points};
    return {along_j, k.stretch(k.tiles()), block - in_grid, spare_j.tile / block_height};
  }
};

/// A pass over the edges alone would spend most of its steps on filling and draining the pipeline of sweeps. So the
/// second call gets only inner pieces of the tiles that are cut, and the first all else. Either may have no worker.
Plan plan_pass(const Grid& grid, const Portion& portion, const TileShape& tile, int workers_at_once);

/// Over many waves, neighbouring tiles drift apart along i, and no longer find their overlaps in L2. A launch for each
/// wave starts them together again. A short plan stays in one, and an empty one has none.
std::vector<Plan> launches_of(const Plan& plan, int workers_at_once);

}  // namespace warpmark::himeno
