// The kernel's own time, and what a trace says about streams: on a fake card, and then on a real one.
#include <gmock/gmock.h>

#include "tests/bench/fake_machine.hpp"
#include "tests/helpers/bench_run.hpp"
#include "tests/helpers/gpu_test.hpp"

namespace warpmark::test {
namespace {

using testing::HasSubstr;

class Traced : public testing::Test, protected FakeMachine {
 protected:
  Traced() {
    timer.can_trace = true;
    job = {.work = Work::moving(1e3),
           .run = [this](cudaStream_t) { timer.kernel("copy", 1e-6); },
           .check = Verdict::right};
  }
};

TEST_F(Traced, TheKernelTimeLeavesOutTheLaunchAndSetsTheRates) {
  const Row row = measured().row;
  EXPECT_NEAR(row.centre("real_time").value(), 3.5e-6, 1e-9);
  EXPECT_NEAR(row.centre(kKernelTime).value(), 1e-6, 2e-9);
  EXPECT_NEAR(row.centre("bytes_per_second").value(), 1e9, 2e6);
  EXPECT_EQ(row.label, "");
}

TEST_F(Traced, SeveralKernelsCountFromTheFirstToTheLastAndCanBeListed) {
  job.operations = 2;
  job.run = [&](cudaStream_t) {
    for (const char* name : {"_ZN3cub4ScanIiEEvPT_", "finish", "_ZN3cub4ScanIiEEvPT_"}) timer.kernel(name, 10e-6);
  };
  EXPECT_TRUE(measured().kernels.empty());
  const Measured listed = measured({.lists_kernels = true});
  EXPECT_NEAR(listed.row.centre(kKernelTime).value(), 35e-6 / 2, 2e-9);
  ASSERT_EQ(listed.kernels.size(), 2);
  EXPECT_EQ(listed.kernels[0].name + " " + listed.kernels[1].name, "cub::Scan finish");
  EXPECT_EQ(listed.kernels[0].calls, 1);
  EXPECT_NEAR(listed.kernels[0].seconds, 10e-6, 2e-9);
}

TEST_F(Traced, ItIsNeverLongerThanTheUntracedTime) {
  timer.slowed_by_tracing = 10;
  const Row row = measured().row;
  EXPECT_EQ(row.centre(kKernelTime), row.centre("real_time"));
  EXPECT_THAT(row.label, HasSubstr("tracing slows it"));
}

TEST_F(Traced, TimeThatNoRecordCoversLeavesTheRowWithoutItAndIsSaid) {
  job.run = [&](cudaStream_t) { timer.kernel("parent", 1e-6), timer.now += 1e-5; };
  const Row row = measured().row;
  EXPECT_EQ(row.centre(kKernelTime), std::nullopt);
  EXPECT_THAT(row.label, HasSubstr("no kernel time"));
}

TEST_F(Traced, RowsOnTheLinkOrTheHostHaveNoneAndLaunchesAreTimedWithNothingAttached) {
  EXPECT_TRUE(measured().row.has_kernel_time());
  EXPECT_EQ(card.steps, "rest ");
  job.crosses_link = true;
  EXPECT_FALSE(measured().row.has_kernel_time());
  job.crosses_link = false;
  job.clock = Clock::kHost;
  card.steps = "";
  EXPECT_FALSE(measured().row.has_kernel_time());
  EXPECT_EQ(card.steps, "rest undisturbed ");
}

TEST_F(Traced, AJobWhoseLaunchesCountIsTracedOnlyAfterItsSamples) {
  job.clock = Clock::kEvents;
  bool was_traced = false;
  job.run = [&](cudaStream_t) {
    was_traced = was_traced || timer.is_tracing;
    timer.kernel("graph", was_traced ? 2e-6 : 1e-6);
  };
  EXPECT_NEAR(measured().row.centre("real_time").value(), 3.5e-6, 1e-9);
  job.run = [&](cudaStream_t) { timer.kernel_on_other_stream(1e-6, true, false), timer.kernel("rest", 1e-4); };
  EXPECT_THAT(failure(), HasSubstr("never joins"));
}

TEST_F(Traced, ANoisyRowOfAFewMillisecondsGetsMoreSamples) {
  const auto samples_with = [&](double jitter) {
    job.run = [&, jitter, runs = 0](cudaStream_t) mutable { timer.kernel("long", 2e-3 + jitter * (runs++ % 3)); };
    return measured().plan.traced_samples;
  };
  EXPECT_LT(samples_with(0), 15);
  EXPECT_THAT(samples_with(5e-5), testing::AllOf(testing::Gt(50), testing::Lt(70)));
}

TEST_F(Traced, AStreamThatJoinsDoesNotHideOneThatDoesNot) {
  for (const std::uint32_t forgotten : {1, 2, 3}) {
    job.run = [&](cudaStream_t) {
      timer.kernel_on_other_stream(1e-6, true, false, forgotten);
      timer.kernel_on_other_stream(1e-6, true, true, forgotten % 3 + 1);
    };
    EXPECT_THAT(failure(), HasSubstr("never joins")) << forgotten;
  }
}

TEST_F(Traced, AStreamThatNeverJoinsFailsHoweverShortItsPartIs) {
  for (const bool forks : {false, true}) {
    for (const double seconds : {1e-6, 5e-4}) {
      job.run = [&](cudaStream_t) { timer.kernel_on_other_stream(seconds, forks, false), timer.kernel("rest", 1e-4); };
      EXPECT_THAT(failure(), HasSubstr("aside runs on a stream that never joins"));
    }
  }
  job.run = [](cudaStream_t) {};
  EXPECT_THAT(failure(), HasSubstr("nothing ran on the card"));
}

TEST_F(Traced, OneThatJoinsIsTimedBehindTheBlockingKernelOnlyIfItForksToo) {
  for (const bool forks : {false, true}) {
    job.run = [&](cudaStream_t) { timer.kernel_on_other_stream(1e-5, forks, true); };
    const Measured joined = measured();
    EXPECT_EQ(joined.row.clock, forks ? "gated_events" : "events");
    EXPECT_NEAR(joined.row.centre("real_time").value(), 1e-5, 1e-9);
    EXPECT_TRUE(joined.warnings.empty());
  }
}

TEST(Trace, ARunThatLacksAMarkOrHasAnImpossibleTimeIsLeftOut) {
  const std::vector<TracedRun> runs = runs_in({{"late record", 9, 0, 82, 85},
                                               {kRunStarts, 1, 0, 10, 11},
                                               {"no time", 2, 0, 0, 0},
                                               {kRunEnds, 3, 0, 20, 21},
                                               {kRunStarts, 4, 0, 30, 31},
                                               {"no end", 5, 0, 32, 33},
                                               {kRunStarts, 7, 0, 80, 81},
                                               {kHold, 8, 1, 80, 999},
                                               {kRunEnds, 10, 0, 90, 91},
                                               {"a flush", 11, 0, 92, 99}});
  ASSERT_EQ(runs.size(), 1);
  EXPECT_DOUBLE_EQ(runs[0].seconds(), 3e-9);
}

using KernelTimeOnGpu = GpuTest;

TEST_F(KernelTimeOnGpu, ARowOnTheCardHasItAndItsRatesFollowIt) {
  const std::string row = "Gpu<float>/Double/fault:none";
  const BenchRun run = run_bench("faulty_bench", {"--benchmark_filter=fault:none/", "--list_kernels"});
  if (occurrences(run.err, "CUPTI") > 0) GTEST_SKIP() << run.err;
  EXPECT_LT(run.value(row, "kernel_time"), run.value(row, "real_time"));
  EXPECT_NEAR(run.value(row, "bytes_per_second") * run.value(row, "kernel_time") * 1e-6, 2 * 4096 * 4, 1e-3);
  EXPECT_EQ(run.row(row).at("kernels").size(), 1);
  EXPECT_FALSE(run.row(row).contains("unchecked"));
  EXPECT_THAT(run.out, HasSubstr("Kernel"));
}

TEST_F(KernelTimeOnGpu, WithoutTracingThatIsSaidOnceAndEachRowSaysWhatIsUnwatched) {
  const BenchRun run =
      run_bench("faulty_bench", {"--benchmark_filter=^Gpu.*fault:none"}, {"NSYS_PROFILING_SESSION_ID=1"});
  EXPECT_EQ(occurrences(run.err, "no kernel times"), 1);
  for (const auto& row : run.rows()) {
    EXPECT_FALSE(row.contains("kernel_time"));
    EXPECT_THAT(row.value("unchecked", ""), HasSubstr("other streams"));
  }
}

}  // namespace
}  // namespace warpmark::test
