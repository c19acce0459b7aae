#include <warpmark/units.hpp>

#include "tests/helpers/mechanism_test.hpp"

namespace warpmark::test {
namespace {

using MemoryOnGpu = MechanismTest;

TEST_F(MemoryOnGpu, BandwidthComesFromDramInLoadsOfItsWidth) {
  if (!count("Bandwidth<float>", "Kernel/op:copy/size:(1GiB/width:(4|16)|4MiB/width:16)")) return;
  EXPECT_NEAR(of("Kernel/op:copy/size:1GiB/width:4", "sectors_per_request"), 4, 0.01);
  EXPECT_NEAR(of("Kernel/op:copy/size:1GiB/width:16", "sectors_per_request"), 16, 0.01);
  EXPECT_NEAR(of("Kernel/op:copy/size:1GiB/width:16", "dram_bytes"), 2048 * kMiB, 200 * kMiB);
}

TEST_F(MemoryOnGpu, ACopyCanBeOneBlockSmallUnlessItGoesInPasses) {
  const BenchRun run = run_bench("bench", {"--benchmark_filter=^Bandwidth.*op:copy", "--axis=size=4KiB"});
  EXPECT_EQ(run.exit_code, 0) << run.out;
  EXPECT_GT(run.value("Bandwidth<float>/FourScalars/op:copy/size:4KiB", "real_time"), 0);
  EXPECT_TRUE(run.row("Bandwidth<float>/Kernel/op:copy/size:4KiB/width:16").contains("skip_message"));
}

TEST_F(MemoryOnGpu, CoalescingStrideMultipliesTheSectors) {
  if (!count("Coalescing<float>", "Strided/(op:store/)?stride:[128]|Misaligned/offset:1|Permuted|Random")) return;
  for (const auto& [stride, sectors] : {std::pair{"1", 4}, {"2", 8}, {"8", 32}}) {
    EXPECT_NEAR(of(std::string("Strided/stride:") + stride, "sectors_per_request"), sectors, 0.01);
    EXPECT_NEAR(of(std::string("Strided/op:store/stride:") + stride, "store_sectors_per_request"), sectors, 0.01);
  }
  EXPECT_NEAR(of("Misaligned/offset:1", "sectors_per_request"), 5, 0.01);
  EXPECT_NEAR(of("Permuted", "sectors_per_request"), 4, 0.01);
  EXPECT_GT(of("Random", "sectors_per_request"), 31);
}

TEST_F(MemoryOnGpu, ParticleStructsSpreadAFieldOverSectors) {
  if (!count("ParticleLayout<float>", ".*")) return;
  EXPECT_NEAR(of("StructOfArrays/op:whole", "sectors_per_request"), 4, 0.01);
  EXPECT_NEAR(of("ArrayOfStructs/op:whole", "sectors_per_request"), 32, 0.01);
  EXPECT_NEAR(of("StructOfArrays/op:three_fields", "store_sectors_per_request"), 4, 0.01);
  EXPECT_NEAR(of("ArrayOfStructs/op:three_fields", "store_sectors_per_request"), 32, 0.1);
  // A warp's one field is one line.
  EXPECT_NEAR(
      of("StructOfArrays/op:three_fields", "l2_read_requests") / of("StructOfArrays/op:three_fields", "load_requests"),
      1, 0.05);
  EXPECT_NEAR(of("ArrayOfStructs/op:whole", "load_requests") / of("AlignedStructs/op:whole", "load_requests"), 3, 0.01);
}

TEST_F(MemoryOnGpu, PitchSavesTheStraddledSector) {
  if (!count("Pitch<float>", ".*/width:4091")) return;
  EXPECT_LE(of("Pitched/width:4091", "sectors_per_request"), 4.01);
  EXPECT_GT(of("Packed/width:4091", "sectors_per_request"), 4.8);
}

TEST_F(MemoryOnGpu, AnNWayBankConflictHasNMinusOneConflicts) {
  if (!count("BankConflicts<float>", ".*")) return;
  for (const std::string variant : {"Strided/stride:", "Strided/op:store/stride:"}) {
    for (const int ways : {1, 2, 4, 8, 16, 32}) {
      EXPECT_NEAR(of(variant + std::to_string(ways), "bank_conflicts_per_request"), ways - 1, 0.1);
    }
    EXPECT_NEAR(of(variant + "33", "bank_conflicts_per_request"), 0, 0.1);
  }
  EXPECT_NEAR(of("Broadcast", "bank_conflicts_per_request"), 0, 0.1);
}

TEST_F(MemoryOnGpu, TransposeTileCoalescesAndPaddingFreesTheBanks) {
  if (!count("Transpose<float>", ".*")) return;
  // On an H100 this one reading varies from 31.87 to 32.02.
  EXPECT_NEAR(of("Naive/size:8192", "store_sectors_per_request"), 32, 0.5);
  EXPECT_NEAR(of("SharedTile/size:8192", "store_sectors_per_request"), 4, 0.01);
  EXPECT_GT(of("SharedTile/size:8192", "bank_conflicts_per_request"), 15);
  EXPECT_LT(of("PaddedTile/size:8192", "bank_conflicts_per_request"), 1);
}

TEST_F(MemoryOnGpu, LatencyChainsLiveWhereTheirNamesSay) {
  if (!count("Latency", "Shared|Constant|L1|Texture|L2|Dram")) return;
  EXPECT_NEAR(of("Shared", "shared_requests"), 1, 0.01);
  EXPECT_GT(of("Constant", "constant_requests"), 0.99);
  EXPECT_GT(of("Texture", "texture_requests"), 0.99);
  EXPECT_GT(of("L1", "l1_hit_pct"), 99);
  EXPECT_LT(of("L2", "l1_hit_pct"), 1);
  EXPECT_GE(of("Dram", "dram_bytes"), 32);
}

TEST_F(MemoryOnGpu, TexturesGoThroughTheTextureUnit) {
  if (!count("Texture<float>", ".*/access:local2d")) return;
  EXPECT_EQ(of("Plain/access:local2d", "texture_requests"), 0);
  EXPECT_NEAR(of("Plain/access:local2d", "sectors_per_request"), 8, 0.01);
  for (const char* row : {"Tex1Dfetch/access:local2d", "Tex2D/access:local2d"}) {
    EXPECT_GT(of(row, "texture_requests"), 0);
    EXPECT_EQ(of(row, "load_requests"), 0);
  }
}

TEST_F(MemoryOnGpu, HardwareFilteringReplacesFourLoads) {
  if (!count("TextureFilter<float>", ".*/dims:2/edge:wrap")) return;
  EXPECT_EQ(of("Hardware/dims:2/edge:wrap", "load_requests"), 0);
  EXPECT_GT(of("Hardware/dims:2/edge:wrap", "texture_requests"), 0);
  EXPECT_EQ(of("ByHand/dims:2/edge:wrap", "load_requests"), 4 * 16 * kMiB / 32);
}

TEST_F(MemoryOnGpu, ConstantMemoryServesEachAddressApart) {
  if (!count("ConstantBroadcast<float>", "(Constant|Global)/table:1KiB/addresses:(1|32)")) return;
  const std::string one = "Constant/table:1KiB/addresses:1";
  const std::string all = "Constant/table:1KiB/addresses:32";
  EXPECT_EQ(of(one, "instructions"), of(all, "instructions"));
  EXPECT_NEAR(of(all, "constant_requests") / of(one, "constant_requests"), 32, 1);
  EXPECT_EQ(of(all, "load_requests"), 0);
}

TEST_F(MemoryOnGpu, OnlySpilledAndIndexedArraysTouchLocalMemory) {
  if (!count("LocalMemory<float>", ".*")) return;
  for (const char* counter : {"local_memory_bytes", "stack_bytes"}) {
    EXPECT_EQ(of("Registers", counter), 0);
    EXPECT_EQ(of("Global", counter), 0);
    EXPECT_GT(of("Spilled", counter), 0);
    EXPECT_GT(of("Indexed", counter), 0);
  }
}

TEST_F(MemoryOnGpu, CarveoutTradesHitsForOccupancy) {
  if (!count("CacheCarveout<float>", ".*")) return;
  EXPECT_GT(of("PreferL1/needs:l1", "l1_hit_pct"), of("PreferShared/needs:l1", "l1_hit_pct") + 10);
  EXPECT_GT(of("PreferShared/needs:shared", "achieved_occupancy_pct"),
            1.5 * of("PreferL1/needs:shared", "achieved_occupancy_pct"));
}

TEST_F(MemoryOnGpu, FourScalarsMoveTheSameBytesInFourTimesTheLoads) {
  if (!count("Bandwidth<float>", "(FourScalars/op:copy/size:1GiB|Kernel/op:copy/size:1GiB/width:16)")) return;
  EXPECT_NEAR(of("FourScalars/op:copy/size:1GiB", "sectors_per_request"), 4, 0.01);
  EXPECT_EQ(of("FourScalars/op:copy/size:1GiB", "load_requests"),
            4 * of("Kernel/op:copy/size:1GiB/width:16", "load_requests"));
}

TEST_F(MemoryOnGpu, TheWideCarveoutKernelIsBoundByTheCacheThatServesIt) {
  if (!count("CacheCarveout<float>", ".*/needs:l1_bandwidth")) return;
  EXPECT_EQ(limiter_of("PreferL1/needs:l1_bandwidth"), "L1");
  EXPECT_GT(of("PreferL1/needs:l1_bandwidth", "l1_hit_pct"), of("PreferShared/needs:l1_bandwidth", "l1_hit_pct") + 10);
}

TEST_F(MemoryOnGpu, AUniformIndexNeedsFewerConstantRequests) {
  if (!count("ConstantBroadcast<float>", "(Constant|(Fixed|Uniform)Index)/table:1KiB/addresses:1")) return;
  EXPECT_LT(of("FixedIndex/table:1KiB/addresses:1", "constant_requests"),
            0.6 * of("Constant/table:1KiB/addresses:1", "constant_requests"));
  EXPECT_EQ(of("FixedIndex/table:1KiB/addresses:1", "load_requests"), 0);
  EXPECT_LT(of("UniformIndex/table:1KiB/addresses:1", "constant_requests"),
            0.6 * of("Constant/table:1KiB/addresses:1", "constant_requests"));
  EXPECT_EQ(of("UniformIndex/table:1KiB/addresses:1", "load_requests"), 0);
}

TEST_F(MemoryOnGpu, ReusedPixelsComeFromTheCaches) {
  if (!count("Texture<float>", "(Plain|Tex2D|Surface)/reuse:.*")) return;
  for (const std::string variant : {"Plain", "Tex2D", "Surface"}) {
    EXPECT_GT(of(variant + "/reuse:window", "l1_hit_pct"), 80) << variant;
    EXPECT_NE(limiter_of(variant + "/reuse:table"), "DRAM") << variant;
    EXPECT_EQ(of(variant + "/reuse:table", "load_requests") > 0, variant == "Plain");
  }
  EXPECT_LE(of("Plain/reuse:filter", "sectors_per_request"), 5);
  EXPECT_GT(of("Plain/reuse:window", "sectors_per_request"), 20);
}

TEST_F(MemoryOnGpu, ACubicFilterIsFourFetchesOrSixteenLoads) {
  if (!count("TextureFilter<float>", ".*/filter:cubic|Hardware/dims:2/edge:clamp")) return;
  EXPECT_NEAR(of("Hardware/filter:cubic", "texture_requests") / of("Hardware/dims:2/edge:clamp", "texture_requests"), 4,
              0.01);
  EXPECT_EQ(of("ByHand/filter:cubic", "load_requests"), 16 * 16 * kMiB / 32);
}

}  // namespace
}  // namespace warpmark::test
