// `--sanitize`, with a stand-in for compute-sanitizer and then with the real one.
#include <gmock/gmock.h>

#include "tests/helpers/bench_run.hpp"
#include "tests/helpers/gpu_test.hpp"

namespace warpmark::test {
namespace {

using testing::HasSubstr;

class Sanitize : public testing::Test {
 protected:
  /// The stand-in runs the program, and then `after`, with the tool in `$tool` and the program's output in `$out`.
  BenchRun with_stand_in(const std::string& after, const std::string& flag = "--sanitize") {
    const std::string script = scratch.write("compute-sanitizer", R"(#!/bin/sh
[ "$1" = --version ] && exit
tool=$2; shift 8; out=$("$@" 2>&1); status=$?; echo "$out" >&2
)" + after + "\nexit $status\n");
    std::filesystem::permissions(script, std::filesystem::perms::owner_all);
    return run_bench("faulty_bench", {"--benchmark_filter=^(wanders|Cpu/Right)|fault:none", flag},
                     {kNoGpu[0], "PATH=" + scratch.path() + ":/usr/bin:/bin"});
  }

  Scratch scratch;
};

TEST_F(Sanitize, OnlyTheRowAtFaultFailsAndWithTheLine) {
  const std::string racy = R"(case "$tool $out" in racecheck*wanders*)
    printf '========= COMPUTE-SANITIZER\n========= Race reported\n=========     at sum in sum.cu:12\n=========\n========= more\n'
    exit 99; esac)";
  const BenchRun run = with_stand_in(racy);
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_EQ(run.rows().at(0).at("error_message"), "racecheck found: Race reported at sum in sum.cu:12");
  EXPECT_EQ(run.rows().at(0).at("name"), "wanders/iterations:1");
  EXPECT_THAT(run.err, HasSubstr("1 row failed"));
  EXPECT_GT(run.value("Cpu/Right", "real_time"), 0);
  EXPECT_EQ(with_stand_in(racy, "--sanitize=memcheck").exit_code, 0);
}

TEST_F(Sanitize, AFaultInAnIntrinsicNamesTheKernelsLineToo) {
  const BenchRun run = with_stand_in(R"(case $out in *wanders*)
    printf '========= %s\n' 'Invalid atomic' 'at atomicOr in atomic.hpp:1' 'Device Frame: f in f.cuh:2' 'Device Frame: sum in sum.cu:3'
    exit 99; esac)");
  EXPECT_EQ(run.rows().at(0).at("error_message"),
            "memcheck found: Invalid atomic at atomicOr in atomic.hpp:1, called from sum in sum.cu:3");
}

TEST_F(Sanitize, ASanitizerThatCannotRunPassesNoRow) {
  const BenchRun run = with_stand_in("exit 255");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.row("Gpu<float>/Double/fault:none").value("error_message", ""), HasSubstr("exit code 255"));
}

TEST_F(Sanitize, AMissingSanitizerOrAnUnknownToolIsRefused) {
  const Finished missing = run_program({program("faulty_bench"), "--sanitize"}, {kNoGpu[0], "PATH=" + scratch.path()});
  EXPECT_EQ(missing.exit_code, 2);
  EXPECT_THAT(missing.err, HasSubstr("needs compute-sanitizer"));
  EXPECT_THAT(run_program({program("faulty_bench"), "--sanitize=leaks"}).err, HasSubstr("not 'leaks'"));
}

using SanitizeOnGpu = GpuTest;

TEST_F(SanitizeOnGpu, WhatOnlyHappensToBeRightFailsWithItsLine) {
  EXPECT_EQ(run_bench("faulty_bench", {"--benchmark_filter=^Latent/"}).exit_code, 0);
  const BenchRun run = run_bench("faulty_bench", {"--benchmark_filter=^Latent/", "--sanitize"});
  if (occurrences(run.err, "needs compute-sanitizer") > 0) GTEST_SKIP() << run.err;
  for (const char* row : {"ReadOutOfBounds", "FarWrite", "LuckyRace"})
    EXPECT_THAT(run.row(std::string("Latent/") + row).value("error_message", ""), HasSubstr("latent_rows.cu:"));
  EXPECT_GT(run.value("Latent/Sound", "real_time"), 0);
}

}  // namespace
}  // namespace warpmark::test
