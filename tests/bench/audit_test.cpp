// The rows of audited_rows.cu and library_rows.cu, seen from outside.
#include <gmock/gmock.h>

#include <map>

#include "tests/helpers/bench_run.hpp"
#include "tests/helpers/gpu_test.hpp"

namespace warpmark::test {
namespace {

using testing::HasSubstr;
using AuditOnGpu = GpuTest;

TEST_F(AuditOnGpu, EachMistakeFailsWithItsLikelyCause) {
  const std::map<std::string, std::string> causes{{"Unwritten", "never written"},
                                                  {"CounterNotReset", "work counter"},
                                                  {"NotZeroed", "a `+=`"},
                                                  {"NeverZeroed", "without being zeroed"},
                                                  {"OneRunInTen", "a later one is wrong"},
                                                  {"NeverJoins", "a stream that never joins"},
                                                  {"PartNeverJoins", "a stream that never joins"},
                                                  {"OneOfTwoJoins", "a stream that never joins"},
                                                  {"JoinsTooEarly", "a stream that never joins"},
                                                  {"NewStreamNeverJoins", "a stream that never joins"},
                                                  {"HeldTheAnswer", "never written"},
                                                  {"Remembered", "computed only once"},
                                                  {"NeedsPoison", "skips work"},
                                                  {"SharedMemory", "if shared memory starts as zeros"},
                                                  {"PastTheEnd", "12 bytes past the end of a buffer of 16384"},
                                                  {"BeforeTheStart", "8 bytes before the start of a buffer of 16384"},
                                                  {"SpoilsInput", "changed a constant input"},
                                                  {"LooseCheck", "this check cannot fail"},
                                                  {"InPlace", "work in place"},
                                                  {"Compaction", "a counter"}};
  const BenchRun run = run_bench("faulty_bench", {"--benchmark_filter=^Mistake/", "--benchmark_repetitions=2"});
  if (occurrences(run.err, "CUPTI") > 0) GTEST_SKIP() << run.err;
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_EQ(run.rows().size(), 2 * (14 * 3 + 6));
  for (const auto& row : run.rows()) {
    EXPECT_THAT(row.value("error_message", ""), HasSubstr(causes.at(row.at("variant")))) << row.at("name");
    EXPECT_EQ(row.at("real_time"), 0) << row.at("name");
  }
}

TEST_F(AuditOnGpu, WhatAPlainFunctionAllocatesIsWatchedToo) {
  const BenchRun run = run_bench("faulty_bench", {"--benchmark_filter=^unwritten_in_a_function"});
  if (occurrences(run.err, "CUPTI") > 0) GTEST_SKIP() << run.err;
  EXPECT_THAT(run.rows().at(0).value("error_message", ""), HasSubstr("never written"));
}

TEST_F(AuditOnGpu, RightProgramsKeepTheirTimesWithNoDoubt) {
  const BenchRun run = run_bench("faulty_bench", {"--benchmark_filter=^(Sound|Libraries)/", "--row_timeout=20"});
  if (occurrences(run.err, "CUPTI") > 0) GTEST_SKIP() << run.err;
  ASSERT_EQ(run.exit_code, 0) << run.out;
  EXPECT_EQ(run.rows().size(), 2 * (9 * 3 + 6) + 4);
  for (const auto& row : run.rows()) {
    // This test is such a process. And how many checks fit into their budget depends on the host.
    EXPECT_THAT(row.value("warning", ""), testing::AnyOf("", "another process is using the card")) << row.at("name");
    EXPECT_THAT(row.value("unchecked", ""), testing::AnyOf("", testing::EndsWith("its check is slow")))
        << row.at("name");
  }
}

}  // namespace
}  // namespace warpmark::test
