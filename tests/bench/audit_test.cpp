// The rows of audited_rows.cu, seen from outside.
#include <gmock/gmock.h>

#include <map>

#include "tests/helpers/bench_run.hpp"
#include "tests/helpers/gpu_test.hpp"

namespace warpmark::test {
namespace {

using testing::HasSubstr;
using AuditOnGpu = GpuTest;

TEST_F(AuditOnGpu, EachMistakeFailsWithItsLikelyCause) {
  const std::map<std::string, std::string> causes{
      {"NeverJoins", "Put the work on the stream"}, {"HostWaits", "nothing ran between the two events"},
      {"CounterNotReset", "work counter"},          {"WrongLater", "the first run was right, but a later one is wrong"},
      {"OnlyOnce", "computed only once"},           {"Overrun", "12 bytes past the end of a buffer of 16384"},
      {"SpoilsInput", "changed a constant input"}};
  const BenchRun run = run_bench("faulty_bench", {"--benchmark_filter=^Mistake/", "--benchmark_repetitions=2"});
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_EQ(run.rows().size(), causes.size());
  for (const auto& [row, cause] : causes) {
    EXPECT_THAT(run.row("Mistake/" + row).value("error_message", ""), HasSubstr(cause)) << row;
    EXPECT_EQ(run.value("Mistake/" + row, "real_time"), 0) << row;
  }
}

TEST_F(AuditOnGpu, RightProgramsKeepTheirTimesAndOnlyTheUncheckableIsDoubted) {
  const BenchRun run = run_bench("faulty_bench", {"--benchmark_filter=^Sound/"});
  ASSERT_EQ(run.exit_code, 0) << run.out;
  EXPECT_EQ(run.rows().size(), 7);
  for (const auto& row : run.rows()) {
    const std::string warning = row.value("warning", "");
    if (row.at("name") == "Sound/TimeSteps/manual_time") {
      EXPECT_THAT(warning, HasSubstr("later runs could not be checked"));
    } else {
      EXPECT_THAT(warning, testing::AnyOf("", "another process is using the card"));  // This test is one.
    }
  }
}

}  // namespace
}  // namespace warpmark::test
