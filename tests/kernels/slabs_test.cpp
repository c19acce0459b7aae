#include "kernels/himeno/distributed/slabs.hpp"

#include <gmock/gmock.h>

#include <warpmark/error.hpp>

#include "kernels/himeno/distributed/placement.hpp"
#include "kernels/himeno/distributed/slab_checks.hpp"

namespace warpmark::himeno {
namespace {

void expect_each_plane_once(const Grid& grid, int count, int depth) {
  const std::vector<Slab> slabs = cut_into_slabs(grid, count, depth);
  std::vector<std::vector<int>> sources(count, std::vector<int>(grid.ni));
  for (const Halo& halo : halos_of(slabs)) {
    const Slab& from = slabs[halo.from_slab];
    const Planes inner = from.inner(grid, depth);
    EXPECT_TRUE(halo.planes.first >= from.own.first && halo.planes.end <= from.own.end);
    EXPECT_TRUE(inner.count() == 0 || halo.planes.end <= inner.first || halo.planes.first >= inner.end)
        << "an inner plane would be sent before it is swept";
    for (int i = halo.planes.first; i < halo.planes.end; ++i) ++sources[halo.to_slab][i];
  }
  int next = 1;
  for (int n = 0; n < count; ++n) {
    const Planes own = slabs[n].own;
    EXPECT_EQ(std::exchange(next, own.end), own.first);
    EXPECT_LE(own.count() - (grid.ni - 2) / count, 1);
    for (int i = 1; i < grid.ni - 1; ++i) {
      const bool in_halo = (i < own.first && i >= own.first - depth) || (i >= own.end && i < own.end + depth);
      EXPECT_EQ(sources[n][i], in_halo ? 1 : 0);
    }
  }
  EXPECT_EQ(next, grid.ni - 1);
}

TEST(Slabs, OwnEachPlaneOnceAndAreSentEachPlaneOfTheirHalosOnce) {
  for (int planes = 1; planes <= 24; ++planes) {
    for (int count = 1; count <= planes; ++count) {
      for (const int depth : {1, 3, 4, 6}) {
        SCOPED_TRACE(testing::Message() << planes << " planes, " << count << " slabs, depth " << depth);
        expect_each_plane_once({planes + 2, 3, 3}, count, depth);
      }
    }
  }
}

TEST(Slabs, MoreThanPlanesAreRefused) { EXPECT_THROW(cut_into_slabs({5, 9, 9}, 4, 1), CannotRun); }

TEST(Slabs, APartHasTheValuesOfTheWhole) {
  for (const Start start : {Start::kStandard, Start::kRandom}) {
    const Problem whole{{100'000, 5, 5}, start};  // i × i passes 2^31.
    const Problem part = whole.part({99'000, 99'500}).part({10, 20});
    EXPECT_EQ(part.pressure<double>(3, 2, 1), whole.pressure<double>(99'013, 2, 1));
    EXPECT_EQ(part.coefficient<double>(kB1, 3, 2, 1), whole.coefficient<double>(kB1, 99'013, 2, 1));
  }
  EXPECT_EQ((Problem{{100'000, 5, 5}}.pressure<double>(99'999, 0, 0)), 1);
}

TEST(Slabs, AreCheckedOneAtATime) {
  Team alone;
  const Grid grid{42, 5, 6};
  std::vector<int> planes;
  const Maker<float> reference = [&](const Problem& problem) {
    planes.push_back(problem.grid.ni);
    return cpu_serial<float>(problem);
  };
  EXPECT_TRUE(agrees_with_reference_solver<float>({cpu_parallel<float>}, *cpu_ranks(alone), 3, grid, reference));
  EXPECT_THAT(planes, testing::ElementsAre(24, 24));

  const Maker<float> other_start = [](const Problem& problem) { return cpu_serial<float>({problem.grid}); };
  EXPECT_FALSE(agrees_with_reference_solver<float>({cpu_parallel<float>}, *cpu_ranks(alone), 3, grid, other_start));
}

TEST(Placement, OneProcessLeavesOutCardsWithoutCode) {
  std::vector<int> asked;
  const auto has_code = [&](int device) { return asked.emplace_back(device) != 1; };
  EXPECT_THAT(usable_gpus({90, 61, 90, 80}, 2, has_code), testing::ElementsAre(2, 3, 0));
  EXPECT_THAT(asked, testing::ElementsAre(3, 1));
}

TEST(Placement, MigSlicesOfOneCardAreTwoGpusThatNcclCannotJoin) {
  const std::vector<GpuIdentity> slices{{"a", "node1/0:7:0"}, {"b", "node1/0:7:0"}};
  EXPECT_EQ(count_gpus(slices), 2);
  EXPECT_FALSE(each_has_own_card(slices));
  EXPECT_TRUE(each_has_own_card({slices[0], {"c", "node2/0:7:0"}}));
  EXPECT_EQ(count_gpus({slices[0], slices[0]}), 1);
}

}  // namespace
}  // namespace warpmark::himeno
