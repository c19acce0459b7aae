// warpmark-himeno, as the scripts around RIKEN's program use it.
#include <gmock/gmock.h>

#include <regex>

#include "tests/helpers/bench_run.hpp"
#include "tests/helpers/gpu_test.hpp"

namespace warpmark::test {
namespace {

using testing::HasSubstr;

Finished himeno(Words words, const std::string& input = "", const Words& environment = kNoGpu) {
  words.insert(words.begin(), program("warpmark-himeno"));
  return run_program(words, environment, input);
}

void expect_result_lines(const Finished& run, double flops_of_a_sweep) {
  EXPECT_EQ(run.exit_code, 0) << run.err;
  const std::regex lines(
      "\n Loop executed for (\\d+) times\n Gosa : \\d\\.\\d{6}e[-+]\\d\\d \n"
      " MFLOPS measured : (\\d+\\.\\d{6})\tcpu : (\\d+\\.\\d{6})\n$");
  std::smatch found;
  ASSERT_TRUE(std::regex_search(run.out, found, lines)) << run.out;
  EXPECT_NEAR(std::stod(found[2]) * 1e6 * std::stod(found[3]) / std::stod(found[1]) / flops_of_a_sweep, 1, 1e-4);
  EXPECT_GE(std::stod(found[3]), 0.1);
}

TEST(Standalone, PrintsTheOriginalsResultLinesAndNamesTheVariant) {
  const Finished run = himeno({"xs", "--seconds", "0.1"});
  expect_result_lines(run, 34.0 * 30 * 30 * 62);
  EXPECT_THAT(run.out, HasSubstr("variant CpuParallel"));
}

TEST(Standalone, ReadsTheSizeFromStandardInput) {
  const Finished run = himeno({"--variant=cpuserial", "--seconds=0.1"}, " S\n");
  expect_result_lines(run, 34.0 * 62 * 62 * 126);
  EXPECT_THAT(run.out, HasSubstr("variant CpuSerial"));
}

TEST(Standalone, RefusesWhatItCannotDoAndSaysWhy) {
  const std::vector<std::pair<Words, std::string>> cases{{{}, "no size"},
                                                         {{"XXL"}, "choose from XS, S, M, L, XL"},
                                                         {{"S", "M"}, "not expected: M"},
                                                         {{"S", "--variant", "Fast"}, "'Fast' is no variant"},
                                                         {{"S", "--variant", "Fused"}, "needs a GPU"},
                                                         {{"S", "--seconds"}, "--seconds: 1 required"},
                                                         {{"S", "--seconds=nan"}, "not 'nan'"},
                                                         {{"S", "--seconds", "0"}, "above 0"}};
  for (const auto& [words, message] : cases) {
    const Finished run = himeno(words);
    EXPECT_EQ(run.exit_code, 2) << message;
    EXPECT_THAT(run.err, HasSubstr(message));
    EXPECT_EQ(run.out, "");
  }
}

using StandaloneOnGpu = GpuTest;

TEST_F(StandaloneOnGpu, RunsFusedByDefaultAndLabelsTimeTiled) {
  const Finished run = himeno({"M", "--seconds", "0.1"}, "", {});
  expect_result_lines(run, 34.0 * 126 * 126 * 254);
  EXPECT_THAT(run.out, HasSubstr("variant Fused\n"));
  EXPECT_THAT(himeno({"S", "--seconds=0.1", "--variant=TimeTiled"}, "", {}).out, HasSubstr("sweeps a pass"));
}

}  // namespace
}  // namespace warpmark::test
