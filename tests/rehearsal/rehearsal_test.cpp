// The rehearsal itself, and what can be seen through it. ci/rehearse.sh runs the whole suite under it.
#include <gmock/gmock.h>

#include <cstdlib>

#include <warpmark/detail/card_spec.hpp>
#include <warpmark/error.hpp>

#include "bench/health/checks.hpp"
#include "kernels/himeno/solver.hpp"
#include "tests/helpers/bench_run.hpp"

namespace warpmark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

void rehearse(const std::string& card) { setenv("WARPMARK_REHEARSE", card.c_str(), 1); }

const std::map<std::string, std::string> kCauses{{"few_lanes", "4 of 16 lanes"},
                                                 {"old_link", "PCIe 2, and the card could do 4"},
                                                 {"low_power", "200 W, from 400"},
                                                 {"heat", "heat"},
                                                 {"memory_errors", "errors"},
                                                 {"busy", "another process"},
                                                 {"bad_row", "errors"},
                                                 {"brake", "brake"}};

TEST(AsAT4, TheOffloadedPortsAreSkippedBeforeTheirRuntimeOpensIt) {
  using namespace himeno;
  rehearse("T4");
  for (const auto port : {open_acc<float>, fortran_open_acc<float>, open_mp_offload<float>}) {
    EXPECT_THAT([&] { port(Problem{}); },
                testing::ThrowsMessage<CannotRun>(testing::ContainsRegex("capability 8.0|this build has no")));
  }
}

TEST(AsAT4, MoreMemoryThanItHasIsRefusedOnce) {
  rehearse("T4");
  void* memory = nullptr;
  EXPECT_EQ(cudaMalloc(&memory, 16 * kGiB), cudaErrorMemoryAllocation);
  EXPECT_NE(cudaGetLastError(), cudaSuccess);
}

TEST(Rehearsal, OnlyTheA100CountsAsACardWithFastDoubles) {
  for (const std::string card : {"T4", "RTX4060", "A100", "RTX5090"}) {
    rehearse(card);
    EXPECT_EQ(CardSpec::of().has_fast_double(), card == "A100") << card;
  }
}

TEST(Rehearsal, EachAilmentThatNvmlShowsIsNamedAndNoOther) {
  const auto causes = [](const std::string& card) {
    rehearse(card);
    return health::judge({.condition = Monitor("", "libnvidia-ml.so.1").condition()}, {}, {}, {}).causes;
  };
  EXPECT_THAT(causes("A100"), ElementsAre());
  EXPECT_THAT(causes("RTX4060,few_lanes"), ElementsAre()) << "WSL2 cannot tell";
  for (const auto& [ailment, cause] : kCauses) EXPECT_THAT(causes("A100," + ailment), ElementsAre(HasSubstr(cause)));
}

TEST(RehearsalOnGpu, HealthFailsASlowCardAndNamesItsCauses) {
  if (run_program({program("bench"), "--require_gpu", "--benchmark_filter=CpuSerial/size:S"}).exit_code != 0)
    GTEST_SKIP() << "no usable GPU";
  // This card takes the code of any build.
  const BenchRun run =
      run_bench("rehearsed_bench", {"--health"}, {"WARPMARK_REHEARSE=RTX5090,slow,few_lanes,heat,slice"});
  EXPECT_EQ(run.exit_code, 1) << run.out << run.err;
  EXPECT_EQ(run.json.at("context").at("health").at(0).at("verdict"), "slow");
  EXPECT_THAT(run.json["context"]["health"][0]["causes"].dump(),
              testing::AllOf(HasSubstr("4 of 16"), HasSubstr("heat"), HasSubstr("MIG")));
}

}  // namespace
}  // namespace warpmark::test
