#include <warpmark/detail/card_spec.hpp>
#include <warpmark/text.hpp>

#include "tests/helpers/mechanism_test.hpp"

namespace warpmark::test {
namespace {

class LaddersOnGpu : public MechanismTest {
 protected:
  /// False if the test was skipped.
  static bool needs_hopper() {
    if (compute_capability() != 90) [] { GTEST_SKIP() << "needs compute capability 9.0"; }();
    return !IsSkipped();
  }
};

TEST_F(LaddersOnGpu, OnlyTheFirstProductLeavesTheTensorPipeIdle) {
  const std::string busy = "sm__pipe_tensor_cycles_active.sum";
  if (!count("TensorMatMul<half>", "(NoTensorCores|Wmma)/size:4096", busy)) return;
  // Not quite 0, as the compiler sets some registers by an instruction of that pipe.
  EXPECT_LT(of("NoTensorCores/size:4096", busy), 0.001 * of("Wmma/size:4096", busy));
}

TEST_F(LaddersOnGpu, HoppersProductsLoadNothingByThreadAndAClusterReadsUpToAThirdLess) {
  const std::string blocks = "sm__ctas_launched.sum";
  const std::string read = "lts__t_sectors_srcunit_tex_op_read.sum";
  if (!needs_hopper() ||
      !count("TensorMatMul<bf16>", "(Wgmma|Specialised|Persistent|Clusters|DeferredStores|Cublas)/size:4096",
             blocks + "," + read))
    return;
  for (const std::string row : {"Wgmma", "Specialised", "Persistent", "Clusters", "DeferredStores"}) {
    EXPECT_EQ(of(row + "/size:4096", "load_requests"), 0) << row;
    EXPECT_EQ(limiter_of(row + "/size:4096"), "tensor cores") << row;
  }
  EXPECT_EQ(of("Specialised/size:4096", blocks), 32 * 16);
  EXPECT_LE(of("Persistent/size:4096", blocks), multiprocessors());
  EXPECT_NEAR(of("Clusters/size:4096", read) / of("Persistent/size:4096", read), 0.78, 0.13);
  EXPECT_EQ(limiter_of("Cublas/size:4096"), "tensor cores");
}

TEST_F(LaddersOnGpu, WgmmaDoesTheSameSumsInFarFewerInstructions) {
  if (!needs_hopper() || !count("TensorCores<bf16>", "Mma|Wgmma")) return;
  EXPECT_GT(of("Mma", "instructions"), 5 * of("Wgmma", "instructions"));
  EXPECT_EQ(field_of("Mma", "busiest_unit"), "the tensor pipe");
  EXPECT_EQ(field_of("Wgmma", "busiest_unit"), "the tensor pipe");
}

TEST_F(LaddersOnGpu, Half2IsAsManyInstructionsAsFloat) {
  if (!count("TensorCores<float>", "Fma/op:chains")) return;
  const double in_float = of("Fma/op:chains", "instructions");
  if (!count("TensorCores<half>", "Fma/op:chains")) return;
  EXPECT_NEAR(of("Fma/op:chains", "instructions") / in_float, 1, 0.02);
}

TEST_F(LaddersOnGpu, AsynchronousCopiesPassThroughNoRegister) {
  const std::string stores = "smsp__inst_executed_op_shared_st.sum";
  if (!needs_hopper() || !count("AsyncCopy<uint32>", ".*/blocks:1(/stages:4)?", stores)) return;
  constexpr double kWarpsOfPacks = 512.0 * kMiB / (16 * kWarpSize);
  EXPECT_NEAR(of("Plain/size:512MiB/blocks:1", stores) / kWarpsOfPacks, 1, 0.01);
  EXPECT_LT(of("CpAsync/size:512MiB/blocks:1/stages:4", stores) / kWarpsOfPacks, 0.01);
  EXPECT_LT(of("Bulk/size:512MiB/blocks:1/stages:4", stores) / kWarpsOfPacks, 0.01);
  EXPECT_EQ(of("Bulk/size:512MiB/blocks:1/stages:4", "load_requests"), 0);
  EXPECT_LT(of("Bulk/size:512MiB/blocks:1/stages:4", "achieved_occupancy_pct"), 15);
}

TEST_F(LaddersOnGpu, FusionSavesTheTrafficOfAllPassesButOne) {
  if (!count("Fusion<float>", ".*/operations:4")) return;
  EXPECT_NEAR(
      of("Separate/size:256MiB/operations:4", "dram_bytes") / of("Fused/size:256MiB/operations:4", "dram_bytes"), 4,
      0.5);
}

TEST_F(LaddersOnGpu, SoftmaxReadsARowThreeTimesTwiceAndOnce) {
  if (!count("Softmax<bf16>", ".*/columns:(8192|131072)")) return;
  const auto reads = [&](const std::string& variant, int columns) {
    return of(concat(variant, "/size:512MiB/columns:", columns), "load_requests") / (512.0 * kMiB / (16 * kWarpSize));
  };
  EXPECT_NEAR(reads("ThreePasses", 8192), 3, 0.01);
  EXPECT_NEAR(reads("Online", 8192), 2, 0.01);
  EXPECT_NEAR(reads("OneRead", 8192), 1, 0.01);
  if (needs_hopper()) {
    EXPECT_NEAR(reads("Cluster", 131072), 1, 0.05);
  }
}

TEST_F(LaddersOnGpu, LookingBackSavesTheSecondRead) {
  if (!count("Scan<uint32>", "(ThreeKernels|LookBack)/size:1GiB")) return;
  EXPECT_NEAR(of("ThreeKernels/size:1GiB", "dram_bytes") / kGiB, 3, 0.15);
  EXPECT_NEAR(of("LookBack/size:1GiB", "dram_bytes") / kGiB, 2, 0.15);
}

TEST_F(LaddersOnGpu, PrivateCountersSpareGlobalAtomicsAndPerLaneOnesTheBanks) {
  const std::string global = "l1tex__t_requests_pipe_lsu_mem_global_op_red.sum";
  const std::string turns = "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum";
  if (!count("Histogram<uint8>", "(GlobalAtomics|Private|PerLane)/.*uniform", global + "," + turns)) return;
  const auto for_each_warp_of_samples = [&](const std::string& variant, const std::string& metric) {
    return of(variant + "/size:256MiB/bins:256/data:uniform", metric) / (256.0 * kMiB / kWarpSize);
  };
  EXPECT_NEAR(for_each_warp_of_samples("GlobalAtomics", global), 1, 0.01);
  EXPECT_LT(for_each_warp_of_samples("Private", global), 0.01);
  EXPECT_GT(for_each_warp_of_samples("Private", turns), 2 * for_each_warp_of_samples("PerLane", turns));
}

TEST_F(LaddersOnGpu, ARadixSortMovesTheKeysNineTimesAndANetworkHundreds) {
  if (!count("Sort<uint32>", "(Bitonic|Radix)/size:1GiB")) return;
  // One read to count, and four passes that read and write. The network has 153 of those.
  EXPECT_NEAR(of("Radix/size:1GiB", "dram_bytes") / kGiB, 10, 1.5);
  EXPECT_NEAR(of("Bitonic/size:1GiB", "dram_bytes") / kGiB, 306, 20);
}

TEST_F(LaddersOnGpu, AWarpsOwnInstructionsTouchNoSharedMemory) {
  const std::string at_l2 = "lts__t_sectors_op_red.sum";
  if (!count("WarpPrimitives<uint32>", ".*", at_l2)) return;
  for (const char* row : {"Shuffle/op:sum", "Vote/op:vote", "Match/op:match"})
    EXPECT_EQ(of(row, "shared_requests"), 0) << row;
  for (const std::string op : {"sum", "vote", "match"})
    EXPECT_GT(of("SharedMemory/op:" + op, "shared_requests"), 0) << op;
  EXPECT_GT(of("Atomics/counters:4", at_l2), 4 * of("AggregatedAtomics/counters:4", at_l2));
}

TEST_F(LaddersOnGpu, BlocksThatWaitForEachOtherAreLaunchedOnce) {
  const std::string blocks = "sm__ctas_launched.sum";
  if (!count("GridSync<uint32>", ".*/blocks:8", blocks)) return;
  EXPECT_NEAR(of("Launches/blocks:8", blocks), 8, 0.1);
  EXPECT_NEAR(of("Graph/blocks:8", blocks), 8, 0.1);
  EXPECT_NEAR(of("Cooperative/blocks:8", blocks), 0.08, 0.02);
  if (!needs_hopper()) return;
  EXPECT_NEAR(of("DependentLaunch/blocks:8", blocks), 8, 0.1);
  EXPECT_NEAR(of("Cluster/blocks:8", blocks), 0.08, 0.02);
}

TEST_F(LaddersOnGpu, CudaFreeWaitsForTheKernelAndAPoolDoesNot) {
  const BenchRun run = run_bench("bench", {"--benchmark_filter=^Allocator"});
  EXPECT_EQ(run.exit_code, 0) << run.out;
  EXPECT_EQ(run.value("Allocator<float>/Malloc/size:64MiB/kernel:long", "card_still_busy"), 0);
  EXPECT_EQ(run.value("Allocator<float>/Pool/size:64MiB/kernel:long", "card_still_busy"), 1);
}

TEST_F(LaddersOnGpu, OneLongRowWhoseTermsCancelIsStillRight) {
  const BenchRun run = run_bench("bench", {"--benchmark_filter=^MatVec", "--axis=rows=1", "--axis=columns=418688"});
  EXPECT_EQ(run.exit_code, 0) << run.out;
}

TEST_F(LaddersOnGpu, AWindowKeepsTheTableOutOfDram) {
  if (!needs_hopper() || !count("L2Persistence<float4>", ".*/access:in_order/table_pct_of_l2:40")) return;
  // Of three streams, the table's can be saved.
  EXPECT_NEAR(of("Window/access:in_order/table_pct_of_l2:40", "dram_bytes") /
                  of("Plain/access:in_order/table_pct_of_l2:40", "dram_bytes"),
              0.8, 0.15);
}

TEST_F(LaddersOnGpu, AKernelWithPriorityPassesTheLoad) {
  const BenchRun run = run_bench("bench", {"--benchmark_filter=^StreamPriority", "--axis=waves=4096"});
  EXPECT_EQ(run.exit_code, 0) << run.out;
  EXPECT_GT(run.value("StreamPriority/Plain/waves:4096", "load_done_pct"), 90);
  EXPECT_LT(run.value("StreamPriority/High/waves:4096", "load_done_pct"), 50);
}

}  // namespace
}  // namespace warpmark::test
