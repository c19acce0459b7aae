// Several ranks, under the real launcher.
#include <gmock/gmock.h>

#include <warpmark/text.hpp>

#include "tests/helpers/bench_run.hpp"
#include "tests/helpers/gpu_test.hpp"

namespace warpmark::test {
namespace {

using testing::HasSubstr;

/// Open MPI's settings for a container with few cores. A hang ends as exit code 124.
Words launcher(int ranks) {
  return {"OMPI_ALLOW_RUN_AS_ROOT=1",
          "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
          "OMPI_MCA_rmaps_base_oversubscribe=1",
          "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe",
          "timeout",
          "120",
          WARPMARK_MPIEXEC,
          "-n",
          concat(ranks)};
}

class Ranks : public testing::Test {
 protected:
  void SetUp() override {
    if (*WARPMARK_MPIEXEC == '\0') GTEST_SKIP() << "built without MPI";
  }

  static void expect_right_field(const std::string& device) {
    for (const int ranks : {1, 2, 3, 4}) {
      const Finished run = run_program({program("slabs_check"), device}, launcher(ranks));
      EXPECT_EQ(run.exit_code, 0) << run.out << run.err;
      EXPECT_THAT(run.out, HasSubstr(concat(ranks, " ranks")));
    }
  }
};

TEST_F(Ranks, TheFieldMatchesTheUndividedOne) { expect_right_field("cpu"); }

TEST_F(Ranks, OnlyRankZeroWritesAndOtherRowsAreItsAlone) {
  const BenchRun run = run_bench("bench",
                                 {"--benchmark_filter=Cpu(Distributed|Serial)", "--himeno_grid=32x32x64",
                                  "--benchmark_repetitions=2", "--benchmark_enable_random_interleaving"},
                                 launcher(3));
  ASSERT_EQ(run.exit_code, 0) << run.out << run.err;
  EXPECT_EQ(occurrences(run.out, "Build: "), 1);
  const std::string strong = "Himeno<float>/CpuDistributed/size:32x32x64/scaling:strong/ranks:3/overlap:on";
  const std::string weak = "Himeno<float>/CpuDistributed/size:32x32x64/scaling:weak/ranks:3/overlap:off";
  const auto flops = [&](const std::string& row) {
    return run.value(row, "flops_per_second") * run.value(row, "real_time") * 1e-6;
  };
  EXPECT_NEAR(flops(strong), 34.0 * 30 * 30 * 62, 1);
  EXPECT_NEAR(flops(weak), 3 * 34.0 * 30 * 30 * 62, 1);
  EXPECT_NEAR(run.value(strong, "gosa"), run.value("Himeno<float>/CpuSerial/size:32x32x64", "gosa"), 1e-5);
  EXPECT_THAT(run.value(strong, "exposed_communication_pct"), testing::AllOf(testing::Ge(0), testing::Lt(100)));
}

TEST_F(Ranks, MoreRanksThanPlanesAreRefused) {
  const BenchRun run =
      run_bench("bench", {"--benchmark_filter=CpuDistributed.*strong", "--himeno_grid=5x9x9"}, launcher(4));
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.out, HasSubstr("4 slabs need an interior plane each, and the grid has 3"));
}

TEST_F(Ranks, ABadFlagIsReportedOnce) {
  const BenchRun run = run_bench("bench", {"--himeno_grid=big"}, launcher(2));
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_EQ(occurrences(run.err, "takes three sides"), 1);
}

TEST_F(Ranks, AllMakeTheSameSamplesAndTheSlowestGivesTheTime) {
  const BenchRun run =
      run_bench("faulty_bench", {"--benchmark_filter=Team.*on:1/fault:none", "--benchmark_min_time=0.2"}, launcher(2));
  EXPECT_EQ(run.value("Team/Naps/ranks:2/on:1/fault:none", "runs_apart"), 0);
  EXPECT_EQ(run.value("Team/Naps/ranks:2/on:1/fault:none", "out_of_turn"), 0);
  EXPECT_LT(run.value("Team/Naps/ranks:2/on:1/fault:none", "idle_share"), 1);
  EXPECT_GE(run.value("Team/Naps/ranks:2/on:1/fault:none", "real_time"), 10'000);
}

TEST_F(Ranks, AWrongResultOrASkipOnOneRankEndsTheRowOnAllAndTheRunGoesOn) {
  const BenchRun run =
      run_bench("faulty_bench", {"--benchmark_filter=Team.*fault:(wrong|cannot_run|none)"}, launcher(3));
  EXPECT_EQ(run.exit_code, 1);
  for (const int rank : {0, 1}) {
    const std::string row = concat("Team/Naps/ranks:3/on:", rank, "/fault:");
    EXPECT_THAT(run.row(row + "wrong").value("error_message", ""), HasSubstr(concat("not 42 (rank ", rank, ")")));
    EXPECT_EQ(run.row(row + "cannot_run").value("skip_message", ""), concat("needs two moons (rank ", rank, ")"));
    EXPECT_GT(run.value(row + "none", "real_time"), 0);
  }
}

TEST_F(Ranks, AnErrorWhileTheOthersWaitEndsThemAll) {
  for (const int rank : {0, 1}) {
    const BenchRun run =
        run_bench("faulty_bench", {concat("--benchmark_filter=Team.*on:", rank, "/fault:throws")}, launcher(3));
    EXPECT_EQ(run.exit_code, 1);
    EXPECT_THAT(run.err, testing::AllOf(HasSubstr(concat("rank ", rank, " failed")), HasSubstr("the link went down")));
  }
}

TEST_F(Ranks, ASignalToAnyRankStopsTheRun) {
  const BenchRun run = run_bench("faulty_bench", {"--benchmark_filter=Team.*on:1/fault:(signalled|none)"}, launcher(2));
  EXPECT_EQ(run.exit_code, 143);
  EXPECT_THAT(run.err, HasSubstr("interrupted"));
}

TEST_F(Ranks, CopiesThatCannotFindEachOtherAreRefusedWithTheCure) {
  const BenchRun slurm = run_bench("bench", {"--benchmark_list_tests"}, {"SLURM_STEP_NUM_TASKS=4"});
  EXPECT_EQ(slurm.exit_code, 2);
  EXPECT_THAT(slurm.err, HasSubstr("--mpi=pmix"));
  Words foreign = launcher(1);
  foreign.insert(foreign.end(), {"env", "OMPI_COMM_WORLD_SIZE=4"});  // Told of four, it finds itself alone.
  EXPECT_THAT(run_bench("bench", {"--benchmark_list_tests"}, foreign).err, HasSubstr("not that of this build's MPI"));
}

TEST(OneTask, NeedsNoMpi) {
  const BenchRun run = run_bench("bench", {"--benchmark_list_tests"}, {"PMIX_RANK=0", "SLURM_STEP_NUM_TASKS=1"});
  EXPECT_EQ(run.exit_code, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("/Distributed/size:XL/scaling:strong/ranks:1/"));
}

TEST(OneTask, WithoutALauncherTheSlowRowsAreOnRequest) {
  const auto rows = [](const std::string& flag) {
    return run_bench("bench", {"--benchmark_list_tests", flag}, kNoGpu).out;
  };
  EXPECT_THAT(rows("--himeno_all=0"), HasSubstr("/Distributed/size:L/scaling:weak/ranks:1/"));
  EXPECT_THAT(rows("--himeno_all=0"), testing::Not(HasSubstr("/Distributed/size:XL")));
  EXPECT_THAT(rows("--himeno_all"), HasSubstr("/Distributed/size:XL/scaling:strong/ranks:1/"));
}

class RanksOnGpu : public Ranks {
 protected:
  void SetUp() override {
    if (!has_gpu()) GTEST_SKIP() << "no usable GPU";
    Ranks::SetUp();
  }
};

TEST_F(RanksOnGpu, TheFieldMatchesTheUndividedOne) { expect_right_field("gpu"); }

TEST_F(RanksOnGpu, TheRowsRunChecked) {
  const BenchRun run =
      run_bench("bench", {"--benchmark_filter=/Distributed.*overlap:on", "--himeno_grid=32x32x64"}, launcher(3));
  EXPECT_EQ(run.exit_code, 0) << run.out << run.err;
  EXPECT_THAT(run.row("Himeno<float>/Distributed/size:32x32x64/scaling:weak/ranks:3/kernel:tiled/overlap:on")
                  .value("label", ""),
              HasSubstr(" kernel; 3 slabs on"));
}

using OneProcessOnGpu = GpuTest;

TEST_F(OneProcessOnGpu, SendsHalosToItselfThroughNccl) {
  const Finished run = run_program({program("slabs_check"), "gpu", "1"});
  EXPECT_EQ(run.exit_code, 0) << run.out << run.err;
  if (occurrences(run.out, "libnccl") > 0) GTEST_SKIP() << run.out;
  EXPECT_THAT(run.out, HasSubstr("through NCCL"));
}

TEST_F(OneProcessOnGpu, DrivesSeveralRanks) {
  const Finished run = run_program({program("slabs_check"), "gpu", "3"});
  EXPECT_EQ(run.exit_code, 0) << run.out << run.err;
  EXPECT_THAT(run.out, HasSubstr("3 ranks"));
}

}  // namespace
}  // namespace warpmark::test
