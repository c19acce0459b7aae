#include "kernels/himeno/time_tiled/plan.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace warpmark::himeno {
namespace {

constexpr int kMostPieces = 64;
constexpr int kFewWaves = 4;       // On an H100 a launch for each loses 1% at 3 waves, and gains 5% at 12.
constexpr int kStepsToStart = 6;   // What a worker's start and end cost, from the times of thin passes on an H100.
constexpr int kPlanesForHalo = 1;  // Sending a plane over a fast link takes about as long as a pass over so many.

/// How many tiles along k a wave has if it is as wide as high.
int square_side(const TileShape& tile, int at_once) {
  const double kept_height = tile.height - 2 * (tile.depth - 1);
  const double kept_width = tile.width - 2 * tile.overlap_k;
  return std::max(1, static_cast<int>(std::sqrt(at_once * kept_height / kept_width)));
}

Plan uncut_plan(const Grid& grid, Planes planes, const TileShape& tile, int at_once) {
  Plan plan{.j = {grid.nj, tile.height, tile.depth - 1},
            .k = {grid.nk, tile.width, tile.overlap_k},
            .planes = planes,
            .band = square_side(tile, at_once)};
  const int last_rows = grid.nj - plan.j.stretch(plan.j.tiles() - 1).origin;
  const int last_columns = grid.nk - plan.k.stretch(plan.k.tiles() - 1).origin;
  const Side spare_j{grid.nj, tile.height - round_up(last_rows, tile.block_height), plan.j.overlap};
  const int spare_strips = (plan.k.tiles() - 1) * (tile.width / kWarpSize);
  if (last_columns <= kWarpSize && spare_j.tile > 2 * spare_j.overlap && spare_j.tiles() <= spare_strips) {
    plan.k.left_out = 1;
    plan.spare_j = spare_j;
  }
  return plan;
}

class Planner {
 public:
  Planner(const Grid& grid, Planes planes, const TileShape& tile, int at_once)
      : uncut_(uncut_plan(grid, planes, tile, at_once)),
        tiles_(uncut_.j.tiles() * uncut_.k.tiles()),
        tile_(tile),
        at_once_(at_once) {}

  /// The quickest, with the halos' time. If there is a second launch, this is the first.
  [[nodiscard]] Plan best(Planes inner) const {
    const int left_over = tiles_ % at_once_;
    Plan best = cut(left_over, 1);
    best.steps = steps_of(best);
    const auto consider = [&](Plan plan) {
      plan.steps = steps_of(plan);
      if (plan.steps < best.steps) best = plan;
    };
    const int most_pieces = std::min(uncut_.planes.count(), kMostPieces);
    for (int pieces = 2; pieces <= most_pieces; ++pieces) consider(cut(left_over, pieces));
    if (inner.count() == 0) return best;
    for (int cut_tiles = left_over; cut_tiles <= tiles_; cut_tiles += at_once_) {
      for (int pieces = 2; pieces <= most_pieces; ++pieces) consider(skipping(inner, cut(cut_tiles, pieces)));
    }
    return best;
  }

 private:
  [[nodiscard]] Plan cut(int cut_tiles, int pieces) const {
    Plan plan = uncut_;
    plan.cut_tiles = cut_tiles;
    plan.whole_tiles = tiles_ - cut_tiles;
    plan.piece_length = ceil_div(plan.planes.count(), pieces);
    plan.workers = plan.whole_tiles + cut_tiles * ceil_div(plan.planes.count(), plan.piece_length);
    return plan;
  }

  /// Leaves out pieces that lie within `inner`: as many whole waves as there are, or else all.
  [[nodiscard]] Plan skipping(Planes inner, Plan plan) const {
    const int first_piece = ceil_div(inner.first - plan.planes.first, plan.piece_length);
    const int end = inner.end - plan.planes.first;
    const int end_piece = inner.end == plan.planes.end ? ceil_div(end, plan.piece_length) : end / plan.piece_length;
    const int within = plan.cut_tiles * std::max(end_piece - first_piece, 0);
    plan.first_skipped = plan.whole_tiles + first_piece * plan.cut_tiles;
    plan.skipped = within < at_once_ ? within : within / at_once_ * at_once_;
    plan.workers -= plan.skipped;
    return plan;
  }

  /// The first launch, and then the longer of the second and the halos.
  [[nodiscard]] std::int64_t steps_of(const Plan& plan) const {
    const auto steps = [&](std::int64_t workers, int planes) {
      return ceil_div<std::int64_t>(workers, at_once_) * (round_up(planes + tile_.lead, tile_.ring) + kStepsToStart);
    };
    const std::int64_t of_halos = std::int64_t{tiles_} * tile_.depth * kPlanesForHalo / at_once_;
    return steps(plan.whole_tiles, plan.planes.count()) + steps(plan.workers - plan.whole_tiles, plan.piece_length) +
           std::max(steps(plan.skipped, plan.piece_length), of_halos);
  }

  Plan uncut_;
  int tiles_;
  TileShape tile_;
  int at_once_;
};

}  // namespace

Plan plan_pass(const Grid& grid, const Portion& portion, const TileShape& tile, int workers_at_once) {
  Plan plan = Planner(grid, portion.planes, tile, workers_at_once).best(portion.inner);
  if (!portion.is_second) return plan;
  plan.workers = plan.skipped;
  plan.skipped = plan.first_skipped;
  plan.first_skipped = 0;
  return plan;
}

std::vector<Plan> launches_of(const Plan& plan, int workers_at_once) {
  const int each = plan.whole_tiles > kFewWaves * workers_at_once ? workers_at_once : plan.workers;
  std::vector<Plan> launches;
  for (int first = 0; first < plan.workers; first += each) {
    Plan& launch = launches.emplace_back(plan);
    launch.first_worker = first;
    launch.workers = std::min(each, plan.workers - first);
  }
  return launches;
}

}  // namespace warpmark::himeno
