// Which columns and planes each worker of a time-tiled pass takes. A worker is a block, or a cluster of them.
//
// A sweep's result is wrong one column further in from the tile's edge than its input was. So tiles overlap and only
// their middles are kept, except at the grid's boundary, which no sweep changes.
#pragma once

#include <vector>

#include "kernels/himeno/problem.hpp"

namespace warpmark::himeno {

struct TileShape {
  int width = 0;              ///< Along k.
  int height = 0;             ///< Along j.
  int depth = 0;              ///< Sweeps.
  int ring = 0;               ///< The kernel makes its steps so many at a time.
  int lead = 2 * depth;       ///< The steps that fill the pipeline of sweeps and drain it.
  int overlap_k = depth - 1;  ///< The columns on either side that are not kept. No fewer than this will do.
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
  int first_origin = 0;
  int left_out = 0;  ///< So many of the last tiles belong to another plan.

  [[nodiscard]] WARPMARK_HOST_DEVICE int tiles() const {
    const int covered = points - first_origin;
    return (covered <= tile ? 1 : ceil_div(covered - 2 * overlap, tile - 2 * overlap)) - left_out;
  }
  [[nodiscard]] WARPMARK_HOST_DEVICE Stretch stretch(int n) const {
    const int origin = first_origin + n * (tile - 2 * overlap);
    return {origin, origin == 0 ? 1 : origin + overlap, origin + tile >= points ? points - 1 : origin + tile - overlap};
  }
};

struct Share {
  Stretch j;
  Stretch k;
  Planes planes;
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
  /// Tiles are counted in strips so wide that a wave is a square, and finds most of its overlaps in L2.
  int strip = 1;
  std::int64_t steps = 0;  ///< How long the whole pass should take.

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
    const int first_column = tile / (strip * j.tiles()) * strip;
    const int in_strip = tile % (strip * j.tiles());
    const int columns = first_column + strip < k.tiles() ? strip : k.tiles() - first_column;
    return {j.stretch(in_strip / columns), k.stretch(first_column + in_strip % columns), own};
  }
};

/// A pass over the edges alone would spend most of its steps on filling and draining the pipeline of sweeps. So the
/// second call gets only inner pieces of the tiles that are cut, and the first all else. Either may have no worker.
Plan plan_pass(const Grid& grid, const Portion& portion, const TileShape& tile, int workers_at_once);

/// Over many waves, neighbouring tiles drift apart along i, and no longer find their overlaps in L2. A launch for each
/// wave starts them together again. A short plan stays in one, and an empty one has none.
std::vector<Plan> launches_of(const Plan& plan, int workers_at_once);

/// Blocks that work on one tile together.
struct Cluster {
  int blocks = 0;
  TileShape tile;
  int at_once = 0;  ///< How many the card holds, with a block on each multiprocessor.
};

/// Two launches that run side by side. The narrow one may have no worker.
struct Wave {
  Plan wide;
  Plan narrow;
};

/// The last tiles along k may be mostly outside the grid, while wide clusters leave some multiprocessors idle. These
/// waves give that strip to narrow clusters there. There are none unless that is quicker than `plan_pass`.
std::vector<Wave> waves_with_narrow_strip(const Grid& grid, Planes planes, const Cluster& wide, const Cluster& narrow);

}  // namespace warpmark::himeno
