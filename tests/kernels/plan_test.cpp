#include "kernels/himeno/time_tiled/plan.hpp"

#include <gmock/gmock.h>

#include <random>

namespace warpmark::himeno {
namespace {

/// What a tile keeps must lie `depth - 1` points in from each edge that is not the grid's.
void expect_sound(const Stretch& stretch, int tile, int points, int depth) {
  EXPECT_GE(stretch.first_kept - stretch.origin, stretch.origin == 0 ? 1 : depth - 1);
  EXPECT_GE(stretch.origin + tile - stretch.end_kept, stretch.origin + tile >= points ? 1 : depth - 1);
}

void expect_each_point_once(const Grid& grid, const TileShape& tile, int at_once) {
  const Plan plan = plan_pass(grid, grid.interior_planes(), tile, at_once);
  std::vector<int> writers(grid.points());
  for (int worker = 0; worker < plan.workers; ++worker) {
    const Share share = plan.share_of(worker);
    expect_sound(share.j, tile.height, grid.nj, tile.depth);
    expect_sound(share.k, tile.width, grid.nk, tile.depth);
    for (int i = share.planes.first; i < share.planes.end; ++i) {
      for (int j = share.j.first_kept; j < share.j.end_kept; ++j) {
        for (int k = share.k.first_kept; k < share.k.end_kept; ++k) ++writers.at((i * grid.nj + j) * grid.nk + k);
      }
    }
  }
  for (int n = 0; n < grid.points(); ++n) {
    ASSERT_EQ(writers[n], grid.is_interior(n / grid.nk / grid.nj, n / grid.nk % grid.nj, n % grid.nk) ? 1 : 0) << n;
  }
}

TEST(TilePlan, GivesEachInteriorPointOneWriter) {
  std::mt19937 random(7);
  const auto up_to = [&](int most) { return std::uniform_int_distribution(3, most)(random); };
  for (int trial = 0; trial < 100; ++trial) {
    const Grid grid{up_to(20), up_to(90), up_to(300)};
    SCOPED_TRACE(testing::Message() << grid.ni << "x" << grid.nj << "x" << grid.nk);
    expect_each_point_once(grid, {32, 32, 5, 6}, up_to(12));
    expect_each_point_once(grid, {32, 12, 3, 5}, up_to(140));
  }
}

TEST(TilePlan, CutsOnlyTheTilesThatWouldLeaveALastWaveHalfEmpty) {
  const Plan plan = plan_pass({256, 256, 512}, {1, 255}, {32, 32, 5, 6}, 66);
  EXPECT_EQ(plan.whole_tiles, 3 * 66);
  EXPECT_EQ(plan.workers, 4 * 66);
}

}  // namespace
}  // namespace warpmark::himeno
