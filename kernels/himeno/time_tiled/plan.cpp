#include "kernels/himeno/time_tiled/plan.hpp"

#include <algorithm>
#include <limits>

namespace warpmark::himeno {

Plan plan_pass(const Grid& grid, Planes planes, const TileShape& tile, int workers_at_once) {
  constexpr int kMostPieces = 64;
  const int lead = 2 * tile.depth;  // The steps that fill the pipeline of sweeps and drain it. Each piece makes them.
  Plan plan{.j = {grid.nj, tile.height, tile.depth - 1}, .k = {grid.nk, tile.width, tile.depth - 1}, .planes = planes};
  const int tiles = plan.j.tiles() * plan.k.tiles();
  plan.cut_tiles = tiles % workers_at_once;
  plan.whole_tiles = tiles - plan.cut_tiles;

  int fewest_steps = std::numeric_limits<int>::max();
  for (int pieces = 1; pieces <= std::min(planes.count(), kMostPieces); ++pieces) {
    const int length = ceil_div(planes.count(), pieces);
    const int workers = plan.cut_tiles * ceil_div(planes.count(), length);
    const int steps = ceil_div(workers, workers_at_once) * round_up(length + lead, tile.ring);
    if (steps >= fewest_steps) continue;
    fewest_steps = steps;
    plan.piece_length = length;
    plan.workers = plan.whole_tiles + workers;
  }
  return plan;
}

}  // namespace warpmark::himeno
