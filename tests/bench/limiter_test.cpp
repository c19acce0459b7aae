#include "bench/harness/device/limiter.hpp"

#include <gmock/gmock.h>

#include <warpmark/detail/card_spec.hpp>

#include "tests/bench/known_limiters.hpp"
#include "tests/helpers/mechanism_test.hpp"

namespace warpmark::test {
namespace {

/// A second on a card of 100 multiprocessors at 1 GHz, in which every unit could do 100 of its work. The job needs 90
/// bytes.
Limiter limiter_for(MetricValues counts) {
  MetricValues peaks{{"sm__cycles_elapsed.avg.per_second", 1e9},
                     {"sm__cycles_active.sum.peak_sustained_elapsed.per_second", 1e11}};
  counts.merge(MetricValues{{"sm__cycles_active.sum", 1e11},
                            {"sm__cycles_active.max", 1e9},
                            {"sm__ctas_launched.sum", 1e4},
                            {"smsp__inst_executed.sum", 1},
                            {"smsp__thread_inst_executed.sum", 32}});
  for (const std::string& metric : load_metrics()) {
    counts.try_emplace(metric, 1);
    peaks.try_emplace(metric, 100);
  }
  const std::optional<Load> load = load_of(counts, peaks, 1, 90);
  return load ? find_limiter(*load) : Limiter{};
}

constexpr const char* kL2Reads = "lts__t_requests_srcunit_tex_op_read.sum";

std::string stall(const std::string& name) { return "smsp__warps_issue_stalled_" + name + ".sum"; }
std::string global(const std::string& what, const std::string& operation) {
  return "l1tex__t_" + what + "_pipe_lsu_mem_global_op_" + operation + ".sum";
}

TEST(Limiter, IsTheBusiestUnitIfThatIsNearItsPeak) {
  EXPECT_EQ(limiter_for({{"dram__bytes.sum", 93}, {"lts__t_sectors.sum", 70}}).sentence,
            "limited by DRAM: DRAM is 93% busy. Try narrower types, or fusing it with the next kernel.");
  EXPECT_EQ(limiter_for({{"sm__pipe_fp64_cycles_active.sum", 61}}).name, "arithmetic");
  EXPECT_EQ(limiter_for({{"sm__pipe_fmaheavy_cycles_active.sum", 100}, {"sm__inst_issued.sum", 53}}).name,
            "arithmetic");
  EXPECT_EQ(limiter_for({{"sm__pipe_tensor_cycles_active.sum", 104}}).busy_pct, 100);
  EXPECT_EQ(limiter_for({{"l1tex__f_wavefronts.sum", 70}}).name, "textures");
  // A request every second cycle would be 5e10.
  EXPECT_THAT(limiter_for({{"idc__requests.sum", 4.9e10}}).sentence,
              testing::StartsWith("limited by the constant cache: the constant cache is 98%"));
  EXPECT_EQ(limiter_for({{"sm__ctas_launched.sum", 0}}).name, "") << "a copy starts no kernel";
}

TEST(Limiter, TellsWhatFillsThePipeOfL1) {
  MetricValues counts{{"l1tex__data_pipe_lsu_wavefronts.sum", 75}};
  EXPECT_EQ(limiter_for(counts).name, "L1");
  counts["l1tex__data_pipe_lsu_wavefronts_mem_shared.sum"] = 70;
  EXPECT_EQ(limiter_for(counts).name, "shared memory");
  counts.merge(MetricValues{{"l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum", 31},
                            {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum", 0},
                            {"smsp__inst_executed_op_shared_ld.sum", 1},
                            {"smsp__inst_executed_op_shared_st.sum", 0}});
  EXPECT_EQ(limiter_for(counts).name, "bank conflicts");
  counts["sm__pipe_tensor_cycles_active.sum"] = 73;
  EXPECT_EQ(limiter_for(counts).name, "tensor cores");
}

TEST(Limiter, FullPipesWithEmptyLanesAreDivergence) {
  EXPECT_EQ(limiter_for({{"sm__inst_issued.sum", 97}, {"smsp__thread_inst_executed.sum", 24}}).name, "divergence");
  EXPECT_EQ(limiter_for({{"sm__inst_issued.sum", 97}, {"smsp__thread_inst_executed.sum", 29}}).name, "arithmetic");
}

TEST(Limiter, ScatteredAccessIsBlamedUnlessACacheMendsIt) {
  MetricValues counts{{global("requests", "ld"), 1},
                      {global("sectors", "ld"), 4},
                      {global("requests", "st"), 1},
                      {global("sectors", "st"), 32},
                      {stall("lg_throttle"), 50}};
  EXPECT_EQ(limiter_for(counts).name, "uncoalesced access");
  counts["dram__bytes.sum"] = 91;
  EXPECT_EQ(limiter_for(counts).name, "DRAM");
  counts["dram__bytes.sum"] = 300;
  EXPECT_EQ(limiter_for(counts).name, "uncoalesced access");
}

TEST(Limiter, ExtraBytesAreUncoalescedOnlyIfTheyAreNotExtraPasses) {
  const auto with = [](double bytes, double load_sectors, double store_sectors, const char* waits) {
    return limiter_for({{"dram__bytes.sum", bytes},
                        {global("requests", "ld"), 1},
                        {global("sectors", "ld"), load_sectors},
                        {global("requests", "st"), 1},
                        {global("sectors", "st"), store_sectors},
                        {stall(waits), 50}});
  };
  EXPECT_EQ(with(135, 8, 4, "long_scoreboard").name, "uncoalesced access");
  EXPECT_EQ(with(135, 4, 8, "long_scoreboard").name, "uncoalesced access");
  EXPECT_EQ(with(90, 8, 4, "long_scoreboard").name, "DRAM");
  EXPECT_EQ(with(180, 16, 1, "long_scoreboard").name, "DRAM") << "a sum in two passes";
  EXPECT_EQ(with(300, 0, 4, "tex_throttle").name, "uncoalesced access");
  EXPECT_THAT(with(300, 16, 16, "long_scoreboard").sentence,
              testing::StartsWith("limited by DRAM: DRAM is 100% busy, with 3.3 times the bytes that are needed"));
}

TEST(Limiter, AnAtomicForEachLoadIsBlamedAndOneForEachBlockIsNot) {
  const auto with = [](double loads) {
    return limiter_for(
               {{global("requests", "red"), 1}, {global("requests", "ld"), loads}, {stall("long_scoreboard"), 50}})
        .name;
  };
  EXPECT_EQ(with(1), "atomics");
  EXPECT_EQ(with(64), "latency");
}

TEST(Limiter, BulkCopiesCountAsLoads) {
  const MetricValues counts{{global("requests", "red"), 1}, {kL2Reads, 256}, {stall("long_scoreboard"), 50}};
  EXPECT_EQ(limiter_for(counts).name, "latency");
}

TEST(Limiter, AStreamThatLeavesAQuarterOfDramIdleHasTooFewBytesInFlight) {
  const auto with = [](double busy, double sectors, const char* waits) {
    return limiter_for({{"dram__bytes.sum", busy},
                        {global("requests", "ld"), 1},
                        {global("sectors", "ld"), sectors},
                        {stall(waits), 50}})
        .name;
  };
  EXPECT_EQ(with(74, 4, "long_scoreboard"), "latency");
  EXPECT_EQ(with(76, 4, "long_scoreboard"), "DRAM");
  EXPECT_EQ(with(74, 24, "long_scoreboard"), "DRAM");
  EXPECT_EQ(with(74, 4, "tex_throttle"), "textures");
  EXPECT_EQ(with(74, 4, "barrier"), "DRAM");
}

TEST(Limiter, L2CanBeFullOfRequestsForFewBytes) {
  // A request every second cycle would be 5e10.
  const auto with = [](double requests, double sectors) {
    return limiter_for({{kL2Reads, requests}, {global("requests", "ld"), 1}, {global("sectors", "ld"), sectors}}).name;
  };
  EXPECT_EQ(with(4.1e10, 12), "L2");
  EXPECT_EQ(with(3.9e10, 12), "none");
  EXPECT_EQ(with(4.1e10, 32), "uncoalesced access");
}

TEST(Limiter, LocalMemoryIsBlamedWhereItIsMostOfWhatWarpsWaitFor) {
  const auto with = [](double global_sectors, const char* waits) {
    return limiter_for({{"l1tex__t_bytes_pipe_lsu_mem_local_op_ld.sum", 3200},
                        {"l1tex__t_bytes_pipe_lsu_mem_local_op_st.sum", 0},
                        {global("sectors", "ld"), global_sectors},
                        {stall(waits), 50}})
        .name;
  };
  EXPECT_EQ(with(90, "long_scoreboard"), "local memory");
  EXPECT_EQ(with(110, "long_scoreboard"), "latency");
  EXPECT_EQ(with(90, "barrier"), "barriers");
}

TEST(Limiter, TellsWhyMultiprocessorsAreIdle) {
  const auto idle = [](double mean, double most, MetricValues counts) {
    counts.merge(MetricValues{{"sm__cycles_active.sum", mean * 1e11}, {"sm__cycles_active.max", most * 1e9}});
    return limiter_for(counts);
  };
  EXPECT_EQ(idle(0.004, 0.004, {{"sm__ctas_launched.sum", 4e5}}).name, "launch");
  EXPECT_EQ(idle(0.03, 0.97, {{"sm__ctas_launched.sum", 4e6}}).name, "uneven work");
  EXPECT_EQ(idle(0.67, 1, {{"sm__inst_issued.sum", 66}, {"sm__ctas_launched.sum", 134}}).name, "too few blocks");
  EXPECT_EQ(idle(0.06, 1, {{stall("barrier"), 50}, {"sm__ctas_launched.sum", 8}}).name, "barriers");
  EXPECT_EQ(idle(0.67, 1, {{"dram__bytes.sum", 90}}).name, "DRAM");
  EXPECT_EQ(idle(0.01, 1, {{"smsp__thread_inst_executed.sum", 1}, {stall("long_scoreboard"), 50}}).name, "latency");
  EXPECT_EQ(idle(0.06, 1, {{stall("membar"), 5}, {"sm__ctas_launched.sum", 8}}).name, "barriers");
  EXPECT_EQ(idle(0.7, 1, {{global("requests", "red"), 9}, {stall("long_scoreboard"), 50}}).name, "atomics");
  EXPECT_EQ(idle(0.8, 0.8, {{"sm__pipe_tensor_cycles_active.sum", 56}}).sentence,
            "limited by tensor cores: the tensor pipe is 70% busy while kernels run. Try a narrower type.")
      << "its blocks are long";
  EXPECT_EQ(
      idle(0.7, 0.7, {{"dram__bytes.sum", 56}, {"sm__ctas_launched.sum", 2e7}}).sentence,
      "limited by DRAM: DRAM is 80% busy while kernels run, and multiprocessors are idle 30% of the time. Try not "
      "waiting for the host between kernels.");
}

TEST(Limiter, LatencyIsSaidOnlyWhereMostWaitingIsForResults) {
  EXPECT_EQ(limiter_for({{stall("wait"), 50}}).name, "latency");
  EXPECT_EQ(limiter_for({{stall("barrier"), 50}}).name, "barriers");
  EXPECT_EQ(limiter_for({{stall("long_scoreboard"), 50}, {"lts__t_sectors.sum", 40}}).name, "latency");
  EXPECT_EQ(limiter_for({{stall("long_scoreboard"), 50}, {"lts__t_sectors.sum", 50}}).name, "L2");
  EXPECT_EQ(limiter_for({{stall("long_scoreboard"), 50}, {"l1tex__data_pipe_lsu_wavefronts.sum", 50}}).name, "none");
  EXPECT_EQ(limiter_for({{stall("not_selected"), 50}}).name, "none");
  EXPECT_EQ(limiter_for({{"dram__bytes.sum", 59}, {stall("wait"), 5}}).sentence,
            "nothing stands out: DRAM is the busiest, at 59%. Try Nsight Compute, with --profile.");
}

TEST(Limiter, TheRowsWhoseLimitsAreKnownExist) {
  const Words listed = lines_of(run_program({program("bench"), "--benchmark_list_tests"}).out);
  for (const auto& [row, limiter] : kKnownLimiters)
    EXPECT_EQ(std::ranges::count(listed, row + "/manual_time"), 1) << row;
}

using LimiterOnGpu = MechanismTest;

TEST_F(LimiterOnGpu, IsRightForTheRowsWhoseLimitsAreKnown) {
  if (compute_capability() != 90) GTEST_SKIP() << "they are known for Hopper";
  if (!count("Latency", "L1")) return;
  std::string filter;
  for (const auto& [row, limiter] : kKnownLimiters) filter += (filter.empty() ? "" : "|") + row;
  const BenchRun run = run_bench("bench", {"--hardware_counters", "--benchmark_filter=^(" + filter + ")/manual_time"});
  for (const auto& [row, limiter] : kKnownLimiters) EXPECT_EQ(run.row(row).at("limiter"), limiter) << row;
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
