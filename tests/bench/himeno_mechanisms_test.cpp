#include <warpmark/detail/card_spec.hpp>

#include "tests/helpers/mechanism_test.hpp"

namespace warpmark::test {
namespace {

using HimenoPortsOnGpu = MechanismTest;

double per_point(double requests) { return 32 * requests / (126.0 * 126 * 254); }

TEST_F(HimenoPortsOnGpu, ATileTakesThePressuresLoadsToSharedMemory) {
  if (!count("Himeno<float>", "(Grid3d|SharedTile|FourPoints)/size:M/op:stencil")) return;
  // A point has 12 coefficients and 19 pressures. A tile loads each pressure once, and its halo too.
  EXPECT_NEAR(per_point(of("Grid3d/size:M/op:stencil", "load_requests")), 31, 0.5);
  EXPECT_EQ(of("Grid3d/size:M/op:stencil", "shared_requests"), 0);
  for (const char* row : {"SharedTile/size:M/op:stencil", "FourPoints/size:M/op:stencil"}) {
    EXPECT_THAT(per_point(of(row, "load_requests")), testing::AllOf(testing::Gt(13), testing::Lt(18))) << row;
    EXPECT_THAT(per_point(of(row, "shared_requests")), testing::AllOf(testing::Gt(19), testing::Lt(25))) << row;
  }
}

TEST_F(HimenoPortsOnGpu, PackingMovesTheCoefficientsAndSavesNoLoad) {
  if (!count("Himeno<float>", "(Cublas|Grid3d|Packed|FourPoints|FourPointsPacked)/size:M/op:stencil")) return;
  const auto loads = [&](const std::string& port) { return of(port + "/size:M/op:stencil", "load_requests"); };
  EXPECT_EQ(loads("Cublas"), loads("Grid3d"));
  EXPECT_EQ(loads("Packed"), loads("Grid3d"));
  EXPECT_EQ(loads("FourPointsPacked"), loads("FourPoints"));
}

using TimeTiledOnGpu = MechanismTest;

// On an H100, tiles that drift apart fetch 1.18 times the least.
TEST_F(TimeTiledOnGpu, PacedTilesFindMostOfTheirOverlapsInL2) {
  if (compute_capability() != 90) GTEST_SKIP() << "the tiles and the cache are Hopper's";
  if (nominal_dram_bytes_per_second() > 3.5e12) GTEST_SKIP() << "with faster DRAM than an H100's they need no pace";
  const std::string row = "TimeTiled/size:L";
  if (!count("Himeno<float>", row)) return;
  const double least = 14.0 * sizeof(float) * 256 * 256 * 512 / 6;
  EXPECT_THAT(of(row, "dram_bytes") / least, testing::AllOf(testing::Gt(0.97), testing::Lt(1.14)));
}

}  // namespace
}  // namespace warpmark::test
