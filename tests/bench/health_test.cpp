// `--health`: its verdicts on figures that are made up, its file of bands, and then a real card.
#include <gmock/gmock.h>

#include <future>
#include <sstream>

#include "bench/health/checks.hpp"
#include "bench/health/print.hpp"
#include "results/formats.hpp"
#include "tests/helpers/bench_run.hpp"
#include "tests/helpers/gpu_test.hpp"

namespace warpmark::health {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Verdicts : public testing::Test {
 protected:
  /// A healthy A100, but for the checks that `changed` gives other figures.
  CardHealth judged(const std::map<std::string, double>& changed = {}) {
    std::map<std::string, double> figures{{"DRAM", 1.38e12},
                                          {"L2", 4e12},
                                          {"arithmetic", 19e12},
                                          {"tensor cores", 300e12},
                                          {"sustained load", 280e12},
                                          {kSlowestCheck, 99},
                                          {"link to the card", 25e9},
                                          {"link to the host", 25e9},
                                          {"launch", 4e-6}};
    for (const auto& [name, figure] : changed) figures[name] = figure;
    std::array<warpmark::Run, 2> runs;
    for (const Check& check : checks_for(card)) {
      std::vector<Row>& rows = runs[check.is_sustained ? 1 : 0].rows;
      const std::string name = check.row + "/manual_time";
      if (std::ranges::count(rows, name, &Row::name) == 0) rows.push_back({name});
      Row& row = *std::ranges::find(rows, name, &Row::name);
      if (warnings.contains(check.name)) row.warning = warnings.at(check.name);
      row.metrics[check.metric].samples = {figures.at(check.name)};
      if (figures.at(check.name) <= 0) row.status = figures.at(check.name) == 0 ? Status::kSkipped : Status::kFailed;
    }
    return judge(card, known, runs[0], runs[1]);
  }
  static std::string printed(const std::vector<CardHealth>& cards) {
    std::ostringstream out;
    Screen screen(out, {});
    print(cards, screen);
    return out.str();
  }

  Facts card{"A100",
             80,
             108 * 1.41e9,
             19.5e12,
             1.555e12,
             40 * kMiB,
             {.lanes = 16, .most_lanes = 16, .generation = 4, .newest_generation = 4}};
  KnownFigures known;
  std::map<std::string, std::string> warnings;  ///< Of the checks' rows.
};

TEST_F(Verdicts, AnUnknownModelIsHeldToItsNominalFiguresAndAKnownOneToItsKin) {
  EXPECT_EQ(judged({{"DRAM", 1.2e12}}).verdict, Health::kFine);
  EXPECT_EQ(judged({{"DRAM", 0.9e12}}).verdict, Health::kSlow);
  add_figures(judged(), known);
  EXPECT_EQ(judged({{"DRAM", 1.3e12}}).verdict, Health::kFine);
  EXPECT_EQ(judged({{"DRAM", 2e12}}).verdict, Health::kFine);
  EXPECT_THAT(printed({judged({{"DRAM", 1.2e12}})}),
              testing::ContainsRegex("DRAM +slow +1.20 TB/s +1.28 TB/s to 1.48 TB/s .±7% of 1 run of this model.*slow: "
                                     "DRAM 1.20 TB/s. The card reports no cause"));
}

TEST_F(Verdicts, AProcessThatComesLateIsNamedToo) {
  for (const std::string check : {"DRAM", "sustained load"}) {
    warnings = {{check, "the card was throttled"}};
    EXPECT_THAT(judged({{check, 1}}).causes, testing::IsEmpty()) << check;
    warnings = {{check, kCardIsShared}};
    EXPECT_THAT(judged({{check, 1}}).causes, ElementsAre("another process is using the card")) << check;
  }
}

TEST_F(Verdicts, EveryCheckCanFailTheCard) {
  for (const Check& check : checks_for(card)) {
    EXPECT_EQ(judged({{check.name, check.name == "launch" ? 1e-4 : 1}}).verdict, Health::kSlow) << check.name;
    EXPECT_EQ(judged({{check.name, -1}}).verdict, Health::kWrong) << check.name;
    EXPECT_EQ(judged({{check.name, 0}}).verdict, Health::kNotChecked) << check.name;
  }
  EXPECT_THAT(judged({{kSlowestCheck, 60}}).causes, ElementsAre(HasSubstr("one multiprocessor")));
  card.condition.memory_errors = 1;
  EXPECT_EQ(judged().verdict, Health::kWrong);
}

TEST_F(Verdicts, ACardWhoseTensorRateIsUnknownMustStillHoldItsOwn) {
  for (const char* model : {"NVIDIA A10G", "NVIDIA H20-3e", "NVIDIA L40"}) {
    card.model = model;
    EXPECT_EQ(judged({{"tensor cores", 100e12}, {"sustained load", 75e12}}).verdict, Health::kFine) << model;
    EXPECT_EQ(judged({{"tensor cores", 100e12}, {"sustained load", 65e12}}).verdict, Health::kSlow) << model;
  }
  card.model = "NVIDIA H200";
  EXPECT_EQ(judged({{"tensor cores", 100e12}}).verdict, Health::kSlow);
}

TEST_F(Verdicts, ACardFarBehindItsNeighboursIsSlowThoughInItsBands) {
  std::vector<CardHealth> cards{judged(), judged({{"DRAM", 1.05e12}}), judged()};
  ASSERT_EQ(cards[1].verdict, Health::kFine);
  put_odd_ones_first(cards);
  EXPECT_THAT(printed(cards), testing::StartsWith(", A100: slow. Likely cause: DRAM is at 76%"));
}

TEST_F(Verdicts, ALinkIsHeldToWhatTheCardCouldDoAndWithoutNvmlIsSaidToBeUnjudged) {
  card.condition.lanes = 8;
  EXPECT_THAT(printed({judged({{"link to the card", 12e9}})}), HasSubstr("Likely cause: its link has 8 of 16 lanes"));
  EXPECT_THROW(add_figures(judged(), known), InputError);
  card.condition = {};
  EXPECT_THAT(printed({judged()}), HasSubstr("fine. Not judged, for lack of a band: link to the card"));
}

TEST_F(Verdicts, SeveralCardsGetALineEachWithTheOddOnesFirst) {
  std::vector<CardHealth> cards{judged(), judged({{"DRAM", 1.2e12}}), judged(), judged({{"arithmetic", 9e12}}),
                                judged()};
  for (std::size_t n = 0; n < cards.size(); ++n) cards[n].place = std::to_string(n);
  put_odd_ones_first(cards);
  EXPECT_THAT(test::lines_of(printed(cards)), ElementsAre(testing::StartsWith("3, A100: slow: arithmetic"),
                                                          HasSubstr("1, A100: fine. Note: DRAM is at 87%"),
                                                          "0, A100: fine.", "2, A100: fine.", "4, A100: fine."));
}

TEST_F(Verdicts, EveryCheckIsARowOfTheSuite) {
  const std::string rows = test::run_program({test::program("bench"), "--benchmark_list_tests"}).out;
  for (const Check& check : checks_for(card)) EXPECT_THAT(rows, HasSubstr(check.row + "/manual_time\n"));
}

TEST_F(Verdicts, OneCommandAddsARunToAFileOfBandsOnce) {
  const test::Scratch scratch;
  const auto add = [&](const std::string& text) {
    return test::run_program({test::program("bench"), "--health_add", scratch.write("run.json", text), "--health_bands",
                              scratch.path("bands.json")});
  };
  const auto file_of = [](const CardHealth& health) {
    return Json{{"context", {{"health", Json::array({json_of(health)})}}}}.dump();
  };
  for (const double rate : {1.38e12, 1.38e12, 1.4e12}) EXPECT_EQ(add(file_of(judged({{"DRAM", rate}}))).exit_code, 0);
  EXPECT_THAT(add(file_of(judged({{"DRAM", 1e9}}))).err, HasSubstr("sets no example"));
  CardHealth edited = judged({{"DRAM", 1e9}});
  edited.verdict = Health::kFine;
  EXPECT_THAT(add(file_of(edited)).err, HasSubstr("no good figure for 'DRAM'"));
  EXPECT_THAT(add(R"({"context": {"warpmark_format": 1, "interrupted": true}})").err, HasSubstr("was interrupted"));
  EXPECT_THAT(add(R"({"context": {}})").err, HasSubstr("made without --health"));
  EXPECT_THAT(add(R"({"context": {"warpmark_format": 2}})").err, HasSubstr("a newer Warpmark"));
  EXPECT_EQ(nlohmann::json::parse(test::read_file(scratch.path("bands.json")))["A100"]["DRAM"],
            nlohmann::json({1.38e12, 1.4e12}));
}

TEST(HealthCommand, AMistakeInAFileOfBandsIsNamed) {
  const test::Scratch scratch;
  const std::map<std::string, std::string> causes{{R"({"A": {"dram": [3e12]}})", "none of the checks: DRAM, L2"},
                                                  {R"({"A": {"DRAM": [250]}})", "in bytes or flops a second"},
                                                  {R"({"A": {"DRAM": [1e308]}})", "in bytes or flops a second"},
                                                  {R"({"A": {}, "B": {}, "A": {}})", R"("A" stands twice)"},
                                                  {R"({"A": {"L2": [3e12]}, "B": {"L2": [3e12]}})", "no usable GPU"}};
  for (const auto& [text, cause] : causes) {
    const test::Finished run = test::run_program(
        {test::program("bench"), "--health", "--health_bands", scratch.write("bands.json", text)}, test::kNoGpu);
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
}

TEST(HealthCommand, WithoutAGpuOrWithOtherFlagsItChecksNothingAndSaysWhy) {
  const test::Finished no_gpu = test::run_program({test::program("bench"), "--health"}, test::kNoGpu);
  EXPECT_EQ(no_gpu.exit_code, 2);
  EXPECT_THAT(no_gpu.err, HasSubstr("no usable GPU"));
  EXPECT_THAT(test::run_program({test::program("bench"), "--health", "--batch=2"}).err,
              HasSubstr("--health goes with"));
}

using HealthOnGpu = test::GpuTest;

TEST_F(HealthOnGpu, EveryCheckHasAFigureAndTheFileHasTheVerdict) {
  const test::BenchRun run = test::run_bench("bench", {"--health"});
  const CardHealth health = health_of(run.json.at("context").at("health").at(0));
  EXPECT_EQ(run.exit_code, health.verdict == Health::kFine ? 0 : 1) << run.out;
  EXPECT_GE(health.checks.size(), 9);
  for (const HealthCheck& check : health.checks) EXPECT_TRUE(check.figure) << check.name << ": " << check.problem;
}

TEST_F(HealthOnGpu, TheSustainedLoadShowsWhatAnotherProcessTakes) {
  auto other = std::async(std::launch::async, [] {
    return test::run_program(
        {test::program("bench"), "--benchmark_filter=^LoadBalance<float>/Blocks", "--sustained=35"});
  });
  const test::BenchRun run = test::run_bench("bench", {"--health"});
  ASSERT_EQ(other.get().exit_code, 0);
  const CardHealth health = health_of(run.json.at("context").at("health").at(0));
  EXPECT_EQ(run.exit_code, 1) << run.out;
  EXPECT_THAT(health.causes, testing::Contains(kCardIsShared));
  EXPECT_THAT(run.out, testing::ContainsRegex("sustained load +slow"));
}

}  // namespace
}  // namespace warpmark::health
