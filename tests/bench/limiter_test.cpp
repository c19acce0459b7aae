#include "bench/harness/device/limiter.hpp"

#include <gmock/gmock.h>

#include <warpmark/device.hpp>

#include "tests/helpers/mechanism_test.hpp"

namespace warpmark::test {
namespace {

/// A second on a card of 100 multiprocessors at 1 GHz, in which every unit could do 100 of its work.
Limiter limiter_for(MetricValues counts, double blocks = 1e4, double active_cycles = 1e11) {
  MetricValues peaks{{"sm__cycles_elapsed.avg.per_second", 1e9},
                     {"sm__cycles_active.sum.peak_sustained_elapsed.per_second", 1e11}};
  for (const std::string& metric : limiter_metrics()) {
    counts.try_emplace(metric, 1);
    peaks.try_emplace(metric, 100);
  }
  counts["sm__cycles_active.sum"] = active_cycles;
  counts["sm__ctas_launched.sum"] = blocks;
  return find_limiter(counts, peaks, 1).value_or(Limiter{});
}

TEST(Limiter, IsTheBusiestUnitIfThatIsNearItsPeak) {
  EXPECT_EQ(limiter_for({{"dram__bytes.sum", 93}, {"lts__t_sectors.sum", 70}}).sentence,
            "limited by DRAM: DRAM is 93% busy");
  EXPECT_EQ(limiter_for({{"sm__pipe_fp64_cycles_active.sum", 61}}).name, "arithmetic");
  EXPECT_EQ(limiter_for({{"sm__pipe_tensor_cycles_active.sum", 104}}).busy_pct, 100);
  const std::string wavefronts = "l1tex__data_pipe_lsu_wavefronts";
  EXPECT_EQ(limiter_for({{wavefronts + ".sum", 99}}).name, "L1");
  EXPECT_EQ(limiter_for({{wavefronts + ".sum", 99}, {wavefronts + "_mem_shared.sum", 90}}).sentence,
            "limited by shared memory: the pipe for shared memory and shuffles is 99% busy");
}

TEST(Limiter, IntegerMultipliesFillTheFmaPipeAtHalfItsRate) {
  const Limiter multiplying = limiter_for({{"sm__pipe_fma_cycles_active.sum", 50},
                                           {"sm__pipe_fmaheavy_cycles_active.sum", 100},
                                           {"sm__inst_issued.sum", 53}});
  EXPECT_EQ(multiplying.sentence, "limited by arithmetic: the FMA pipe's heavy half is 100% busy");
}

TEST(Limiter, TexturesAndConstantsHaveUnitsOfTheirOwn) {
  EXPECT_EQ(limiter_for({{"l1tex__data_pipe_tex_wavefronts.sum", 85}}).sentence,
            "limited by L1: the texture unit is 85% busy");
  EXPECT_EQ(limiter_for({{"l1tex__f_wavefronts.sum", 70}}).busiest_unit, "the texture filter");
  // A request every second cycle would be 5e10.
  EXPECT_EQ(limiter_for({{"idc__requests.sum", 4.9e10}}).sentence, "limited by L1: the constant cache is 98% busy");
  EXPECT_EQ(limiter_for({{"idc__requests.sum", 2.9e10}}).name, "latency");
}

TEST(Limiter, AnIdleCardWaitsForLaunchesOnlyIfItsBlocksAreShort) {
  EXPECT_EQ(limiter_for({}, 4e5, 4e8).name, "launch");
  EXPECT_EQ(limiter_for({}, 1, 1e9).name, "latency");
  const Limiter waiting = limiter_for({{"dram__bytes.sum", 59}, {"smsp__warps_issue_stalled_barrier.sum", 9}}, 1e9);
  EXPECT_EQ(waiting.sentence, "limited by latency: no unit is over 59% busy, and warps mostly wait for a barrier");
  EXPECT_EQ(waiting.main_stall, "barrier");
  EXPECT_EQ(limiter_for({}, 0).name, "") << "a copy starts no kernel";
}

using LimiterOnGpu = MechanismTest;

TEST_F(LimiterOnGpu, IsRightForTheFamiliesWhoseLimitsAreKnown) {
  const std::vector<std::array<const char*, 3>> known{{"Bandwidth<float>", "Kernel/op:copy/size:1GiB/width:16", "DRAM"},
                                                      {"BankConflicts<float>", "Strided/stride:32", "shared memory"},
                                                      {"Arithmetic<float>", "Throughput/op:fma", "arithmetic"},
                                                      {"Arithmetic<int>", "Throughput/op:multiply", "arithmetic"},
                                                      {"Latency", "Dram", "latency"},
                                                      {"Launch", "Queued/kernel:tiny/clock:events", "launch"}};
  for (const auto& [family, row, limiter] : known) {
    if (!count(family, row)) return;
    EXPECT_EQ(limiter_of(row), limiter) << family;
  }
}

TEST_F(LimiterOnGpu, AFullTextureUnitOrConstantCacheIsNotLatency) {
  const std::vector<std::array<const char*, 3>> known{
      {"Texture<float>", "Tex2D/reuse:filter", "the texture"},
      {"ConstantBroadcast<float>", "Constant/table:1KiB/addresses:32", "the constant cache"}};
  for (const auto& [family, row, unit] : known) {
    if (!count(family, row)) return;
    EXPECT_EQ(limiter_of(row), "L1") << family;
    EXPECT_THAT(field_of(row, "busiest_unit"), testing::StartsWith(unit));
  }
}

// Both figures are over the same time, so this tests the peak alone.
TEST_F(LimiterOnGpu, AShortRowsLoadIsWhatItsInstructionsImply) {
  constexpr int kSchedulers = 4;  // Of a multiprocessor. Each issues an instruction a cycle.
  const std::string row = "Without/block:128/resident:2";
  if (!count("Barrier<float>", row)) return;
  if (field_of(row, "busiest_unit") != "instruction issue") GTEST_SKIP() << "on this card another unit is busier";
  const double cycles = of(row, "real_time") * of(row, "sm_clock_mhz");  // µs × MHz.
  const double slots = cycles * kSchedulers * multiprocessors();
  EXPECT_NEAR(of(row, "busiest_unit_pct") / (100 * of(row, "instructions") / slots), 1, 0.08);
}

TEST_F(LimiterOnGpu, AnyMetricCanBeAddedAndAnUnknownOneIsRefused) {
  const std::string row = "Transpose<float>/Naive/size:8192";
  if (!count("Transpose<float>", "Naive/size:8192")) return;
  const BenchRun run = run_bench("bench", {"--hardware_counters=sm__ctas_launched.sum", "--benchmark_filter=" + row});
  EXPECT_EQ(run.value(row, "sm__ctas_launched.sum"), 128 * 128);
  const Finished unknown = run_program({program("bench"), "--hardware_counters=no__such.sum"});
  EXPECT_EQ(unknown.exit_code, 2);
  EXPECT_THAT(unknown.err, testing::HasSubstr("no metric 'no__such.sum'"));
}

}  // namespace
}  // namespace warpmark::test
