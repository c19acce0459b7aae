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

void count_writers(std::vector<int>& writers, const Grid& grid, const Share& share) {
  for (int i = share.planes.first; i < share.planes.end; ++i) {
    for (int j = share.j.first_kept; j < share.j.end_kept; ++j) {
      for (int k = share.k.first_kept; k < share.k.end_kept; ++k) ++writers.at((i * grid.nj + j) * grid.nk + k);
    }
  }
}

std::vector<Share> shares_of(const std::vector<Plan>& launches) {
  std::vector<Share> shares;
  for (const Plan& launch : launches) {
    for (int worker = 0; worker < launch.workers; ++worker) shares.push_back(launch.share_of(worker));
  }
  return shares;
}

void expect_one_writer_inside(const std::vector<int>& writers, const Grid& grid) {
  int wrong = 0;
  for (int n = 0; n < grid.points(); ++n) {
    const bool is_interior = grid.is_interior(n / grid.nk / grid.nj, n / grid.nk % grid.nj, n % grid.nk);
    wrong += writers[n] != (is_interior ? 1 : 0) ? 1 : 0;
  }
  EXPECT_EQ(wrong, 0);
}

/// Returns whether the second call has work.
bool expect_each_point_once(const Grid& grid, Planes inner, const TileShape& tile, int at_once) {
  std::vector<int> writers(grid.points());
  Plan plan;
  int whole_workers = 0;
  for (const bool is_second : {false, true}) {
    plan = plan_pass(grid, {grid.interior_planes(), inner, is_second}, tile, at_once);
    for (const Plan& launch : launches_of(plan, at_once)) {
      EXPECT_EQ(launch.whole_workers() % at_once, 0) << "only full waves can keep a pace";
      whole_workers += launch.whole_workers();
    }
    for (const Share& share : shares_of(launches_of(plan, at_once))) {
      EXPECT_TRUE(!is_second || (inner.holds(share.planes.first) && inner.holds(share.planes.end - 1)))
          << "a plane would be sent before it is swept";
      expect_sound(share.j, tile.height, grid.nj, tile.depth);
      expect_sound(share.k, tile.width, grid.nk, tile.depth);
      count_writers(writers, grid, share);
    }
  }
  expect_one_writer_inside(writers, grid);
  EXPECT_EQ(whole_workers, plan.whole_tiles);
  return plan.workers > 0;
}

constexpr TileShape kAsync{.width = 32, .height = 24, .depth = 4, .ring = 4, .overlap_k = 4};

TEST(TilePlan, AWiderOverlapStartsEveryTileOnALine) {
  const Grid grid{256, 256, 512};
  const std::vector<Share> shares = shares_of({plan_pass(grid, {grid.interior_planes()}, kAsync, 132)});
  EXPECT_GE(shares.size(), 14 * 21);
  for (const Share& share : shares) EXPECT_EQ(share.k.origin * 16 % 128, 0);
}

TEST(TilePlan, GivesEachInteriorPointOneWriter) {
  std::mt19937 random(7);
  const auto up_to = [&](int most) { return std::uniform_int_distribution(3, most)(random); };
  for (int trial = 0; trial < 100; ++trial) {
    const Grid grid{up_to(20), up_to(90), up_to(300)};
    SCOPED_TRACE(testing::Message() << grid.ni << "x" << grid.nj << "x" << grid.nk);
    EXPECT_FALSE(expect_each_point_once(grid, {}, {32, 32, 5, 6}, up_to(12)));
    EXPECT_FALSE(expect_each_point_once(grid, {}, {32, 12, 3, 5}, up_to(140)));
    EXPECT_FALSE(expect_each_point_once(grid, {}, kAsync, up_to(140)));
  }
}

TEST(TilePlan, LeavesOnlyInnerPlanesToTheSecondCall) {
  std::mt19937 random(8);
  const auto between = [&](int least, int most) { return std::uniform_int_distribution(least, most)(random); };
  int divided = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const Grid grid{between(12, 70), between(30, 70), between(30, 70)};
    SCOPED_TRACE(testing::Message() << grid.ni << "x" << grid.nj << "x" << grid.nk);
    const Planes inner{1 + 3 * between(0, 1), grid.ni - 1 - 3 * between(0, 1)};
    divided += expect_each_point_once(grid, inner, {12, 12, 3, 4}, between(2, 12)) ? 1 : 0;
  }
  EXPECT_GT(divided, 50);
}

constexpr TileShape kStaged{64, 64, 6, 8, 13};
constexpr int kClustersOfH100 = 15;

TEST(TilePlan, CutsOnlyTheTilesThatWouldLeaveALastWaveHalfEmpty) {
  const Plan plan = plan_pass({256, 256, 512}, {{1, 255}}, kStaged, kClustersOfH100);
  EXPECT_EQ(plan.whole_tiles, 3 * kClustersOfH100);
  EXPECT_EQ(plan.workers, 4 * kClustersOfH100);
}

constexpr TileShape kInBlocks{64, 64, 6, 8, 13, 5, 8};

TEST(TilePlan, SpareBlocksSaveAWaveAtSizeL) {
  EXPECT_EQ(plan_pass({256, 256, 512}, {{1, 255}}, kInBlocks, kClustersOfH100).workers, 3 * kClustersOfH100);
  EXPECT_EQ(plan_pass({256, 257, 512}, {{1, 255}}, kInBlocks, kClustersOfH100).k.left_out, 0) << "too few are spare";
  EXPECT_EQ(plan_pass({256, 256, 519}, {{1, 255}}, kInBlocks, kClustersOfH100).k.left_out, 0) << "over a warp is left";
}

void count_writers_in_block(std::vector<int>& writers, const Grid& grid, const Strip& strip, Planes planes) {
  const int top = strip.j.origin + strip.block * kInBlocks.block_height;
  const Stretch j{0, std::max(strip.j.first_kept, top), std::min(strip.j.end_kept, top + kInBlocks.block_height)};
  const Stretch k{0, std::max(strip.k.first_kept, strip.k.origin),
                  std::min(strip.k.end_kept, strip.k.origin + kWarpSize)};
  if (j.first_kept < j.end_kept) expect_sound(strip.j, strip.blocks * kInBlocks.block_height, grid.nj, kInBlocks.depth);
  count_writers(writers, grid, {j, k, planes});
}

TEST(TilePlan, TheStripsOfAllBlocksGiveEachInteriorPointOneWriter) {
  std::mt19937 random(9);
  const auto up_to = [&](int most) { return std::uniform_int_distribution(3, most)(random); };
  int with_spares = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const Grid grid{4, up_to(200), up_to(600)};
    SCOPED_TRACE(testing::Message() << grid.nj << "x" << grid.nk);
    TileShape tile = kInBlocks;
    const int strips = 1 + trial % 2;
    tile.width = strips * kWarpSize;
    const Plan plan = plan_pass(grid, {grid.interior_planes()}, tile, up_to(16));
    with_spares += plan.k.left_out;
    std::vector<int> writers(grid.points());
    for (const Share& share : shares_of({plan})) {
      for (int n = 0; n < strips * tile.height / tile.block_height; ++n)
        count_writers_in_block(writers, grid, plan.strip_of(share, n / strips, tile.block_height, n % strips),
                               share.planes);
    }
    expect_one_writer_inside(writers, grid);
  }
  EXPECT_GT(with_spares, 20);
}

TEST(TilePlan, LaunchesEachWaveApartOnlyIfThereAreMany) {
  const auto launches = [](const Grid& grid) {
    return launches_of(plan_pass(grid, {grid.interior_planes()}, kStaged, kClustersOfH100), kClustersOfH100).size();
  };
  EXPECT_EQ(launches({256, 256, 512}), 1);
  EXPECT_EQ(launches({512, 512, 1024}), 14);
}

TEST(TilePlan, HidesAHaloBehindOneWaveAndCutsNoMoreTilesForThat) {
  const Grid half_of_xl{262, 512, 1024};
  const Plan first = plan_pass(half_of_xl, {{1, 256}, {1, 250}}, kStaged, kClustersOfH100);
  EXPECT_EQ(first.whole_tiles, 12 * kClustersOfH100);
  EXPECT_EQ(first.workers, 13 * kClustersOfH100);
  EXPECT_EQ(plan_pass(half_of_xl, {{1, 256}, {1, 250}, true}, kStaged, kClustersOfH100).workers, kClustersOfH100);
}

TEST(TilePlan, DoesNotDivideAPassIfThatCostsMoreThanItHides) {
  const Grid half_of_l{134, 256, 512};
  EXPECT_EQ(plan_pass(half_of_l, {{1, 128}, {1, 122}, true}, kStaged, kClustersOfH100).workers, 0);
}

}  // namespace
}  // namespace warpmark::himeno
