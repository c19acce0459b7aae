// ci/gate.sh in a scratch repository: what a gate must survive.
#include <future>

#include "tests/tools/repository.hpp"

namespace warpmark::tools {
namespace {

using nlohmann::json;
using test::Finished;
using test::Words;
using testing::HasSubstr;

constexpr int kGreen = 0;
constexpr int kRed = 1;
constexpr int kBroken = 2;

class GateTest : public RepositoryTest {
 protected:
  [[nodiscard]] Finished start(const Words& more, bool record) const {
    Words words{"WARPMARK=" + test::program("warpmark"), "WARPMARK_BENCH=./bench", "WARPMARK_BUILD=" + build,
                "HICCUPS=" + scratch.path("hiccups"), paired ? "WARPMARK_PAIRED=1" : "WARPMARK_PAIRED="};
    words.insert(words.end(), more.begin(), more.end());
    words.emplace_back(WARPMARK_GATE_SCRIPT);
    if (record) words.emplace_back("--record");
    return in_clone(words);
  }

  /// Runs the gate, and checks that its reports agree with its exit code.
  int gate(const Words& more = {}, bool record = true) {
    last = start(more, record);
    EXPECT_EQ(report("xml").find("<failure") == std::string::npos, last.exit_code == kGreen) << last.out << last.err;
    EXPECT_EQ(report("md").starts_with("**No regression"), last.exit_code == kGreen) << last.out << last.err;
    return last.exit_code;
  }

  int gate_on(const std::string& rows, const Words& more = {}) {
    commit(rows);
    return gate(more);
  }

  void steady(int commits, const std::string& rows = "a 100\nb 100\n") {
    for (int n = 0; n < commits; ++n) ASSERT_EQ(gate_on(rows), kGreen) << last.out << last.err;
  }

  std::string report(const std::string& kind) { return test::read_file(clone + "/warpmark-results/report." + kind); }
  std::string verdicts() { return column({0, report("json"), ""}, "verdict"); }
  std::size_t records() { return test::lines_of(git({"-C", "../remote", "ls-tree", "warpmark-history"})).size(); }

  bool paired = true;
  Finished last;
};

/// With and without `WARPMARK_PAIRED`.
class EitherGate : public GateTest, public testing::WithParamInterface<bool> {
 protected:
  EitherGate() { paired = GetParam(); }
};
INSTANTIATE_TEST_SUITE_P(Gate, EitherGate, testing::Bool(),
                         [](const auto& each) { return each.param ? "Paired" : "Unpaired"; });

TEST_P(EitherGate, IsGreenThenRedAndRedWhenRunAgain) {
  steady(2);
  EXPECT_EQ(gate_on("a 150\nb 100\n"), kRed);
  EXPECT_EQ(gate(), kRed);
  EXPECT_EQ(gate(), kRed);
  EXPECT_EQ(verdicts(), "slower same ");
  EXPECT_THAT(report("md"), HasSubstr("| same | b |"));
  EXPECT_EQ(records(), 5);
}

TEST_P(EitherGate, OneSlowRunInTheHistoryHidesNothing) {
  steady(3);
  gate_on("a 100\nb 100\n", {"MACHINE=1.8"});
  steady(1);
  EXPECT_EQ(gate_on("a 130\nb 100\n"), kRed);
}

TEST_P(EitherGate, OneFastRunInTheHistoryFailsNothing) {
  steady(3);
  EXPECT_EQ(gate_on("a 100\nb 100\n", {"MACHINE=0.4"}), kGreen);
  steady(2);
}

TEST_P(EitherGate, AStepSoonAfterAnAcceptedStepIsRed) {
  steady(4);
  commit("a 120\nb 100\n", "Check the bounds\n\nWarpmark-Accept: ^a$");
  EXPECT_EQ(gate(), kGreen);
  EXPECT_THAT(last.out, HasSubstr("accepted"));
  EXPECT_EQ(gate_on("a 120\nb 100\n"), kGreen);
  EXPECT_EQ(gate_on("a 145\nb 100\n"), kRed);
}

TEST_P(EitherGate, ATrailerDoesNotExcuseTheVeryNextCommit) {
  steady(4);
  commit("a 120\nb 100\n", "Warpmark-Accept: ^a$");
  EXPECT_EQ(gate(), kGreen);
  EXPECT_EQ(gate(), kGreen);
  EXPECT_EQ(gate_on("a 145\nb 100\n"), kRed);
  EXPECT_EQ(gate_on("a 120\nb 100\n"), kGreen);
  EXPECT_EQ(gate_on("a 145\nb 100\n"), kRed);
}

TEST_P(EitherGate, AHiccupIsNotKept) {
  steady(3);
  scratch.write("hiccups/one", "");
  EXPECT_EQ(gate_on("a 100\nb 100\n"), kGreen);
  const std::string file = git({"-C", "../remote", "diff-tree", "--no-commit-id", "--name-only", "warpmark-history"});
  const auto record = parse_run(git({"-C", "../remote", "show", "warpmark-history:" + file}), file);
  EXPECT_NEAR(record.benchmarks.at(0).centre("real_time").value(), 100e-9, 2e-9);
}

TEST_P(EitherGate, AFilteredRunInTheHistoryHidesNoOtherRow) {
  steady(2);
  EXPECT_EQ(gate_on("a 100\nb 100\n", {"WARPMARK_FILTER=a"}), kGreen);
  EXPECT_EQ(gate_on("a 100\nb 300\n"), kRed);
}

TEST_P(EitherGate, CreepIsRedBeforeItIsTwiceTheThreshold) {
  steady(1);
  int commits = 0;
  while (++commits <= 20 && gate_on(fmt::format("a {}\nb 100\n", 100 * std::pow(1.005, commits))) == kGreen) {
  }
  EXPECT_THAT(commits, testing::AllOf(testing::Ge(9), testing::Le(19)));
}

TEST_P(EitherGate, ABranchIsJudgedFromWhereItForked) {
  steady(2);
  git({"branch", "topic"});
  steady(4, "a 50\nb 100\nc 1\n");
  git({"checkout", "--quiet", "topic"});
  commit("a 100\nb 100\n");
  EXPECT_EQ(gate({}, false), kGreen) << last.out;
  commit("a 100\nb 130\n");
  commit("a 100\nb 130\n");
  EXPECT_EQ(gate({}, false), kRed);
}

TEST_P(EitherGate, AncestryCountsAndDatesDoNot) {
  scratch.write("clone/rows", "a 50\nb 100\n");
  git({"add", "."});
  ASSERT_EQ(in_clone({"GIT_COMMITTER_DATE=2090-01-01T00:00:00Z", "git", "-c", "user.name=T", "-c",
                      "user.email=t@localhost", "commit", "-m", "x"})
                .exit_code,
            0);
  gate();
  commit("a 100\nb 100\n", "Warpmark-Accept: a");
  EXPECT_EQ(gate(), kGreen);
  steady(4);
  EXPECT_EQ(verdicts(), "same same ");
}

TEST_P(EitherGate, AnotherHostIsGreenAndNamed) {
  steady(3);
  EXPECT_EQ(gate_on("a 100\nb 100\n", {"HOST=two", "MACHINE=1.2"}), kGreen);
  EXPECT_THAT(last.out, HasSubstr("the host differs: one in the base, two now"));
  EXPECT_EQ(last.out.find("the machine changed") != std::string::npos, paired);
}

TEST_P(EitherGate, SettingsMeanWhatTheySay) {
  steady(2);
  EXPECT_EQ(gate_on("a 200\nb 100\n", {"WARPMARK_FILTER=all"}), kRed);
  commit("a 100\n");
  EXPECT_EQ(gate({"WARPMARK_ALLOW_MISSING=false"}, false), kRed);
  EXPECT_EQ(gate({"WARPMARK_ALLOW_MISSING=yes"}, false), kGreen);
  EXPECT_EQ(gate({"WARPMARK_THRESHOLD=lots"}), kBroken);
  EXPECT_THAT(report("md"), HasSubstr("such as 5%"));
}

TEST_P(EitherGate, WhatGoesWrongIsInTheReports) {
  EXPECT_EQ(gate_on("a -1\nb 100\n"), kRed);
  EXPECT_THAT(report("md"), HasSubstr("wrong result"));
  steady(1);
  const std::size_t before = records();
  EXPECT_EQ(gate_on("unbuildable 1\n"), kBroken);
  EXPECT_THAT(report("xml"), HasSubstr("the build failed"));
  EXPECT_EQ(gate_on("a -2\n", {"WARPMARK_TIMEOUT=0.3"}), kBroken);
  EXPECT_THAT(report("md"), HasSubstr("timed out"));
  EXPECT_EQ(gate_on("a -3\n"), kBroken);
  EXPECT_EQ(records(), before);
  steady(1);
}

TEST_F(GateTest, ARegressionStaysRedUntilItIsFixedOrAccepted) {
  steady(1);
  for (int n = 0; n < 5; ++n) EXPECT_EQ(gate_on("a 120\nb 120\n"), kRed) << n;
  commit("a 120\nb 120\n", "Warpmark-Accept: a");
  EXPECT_EQ(gate(), kRed);
  EXPECT_EQ(gate_on("a 120\nb 100\n"), kGreen);
  EXPECT_EQ(gate_on("a 120\n"), kRed);
  EXPECT_EQ(gate_on("a 120\n"), kRed);
  commit("a 120\n", "Warpmark-Accept: b");
  EXPECT_EQ(gate(), kGreen);
  steady(1, "a 120\n");
  EXPECT_EQ(verdicts(), "same ");
}

TEST_F(GateTest, ASpeedUpThatIsLostAtTheNextCommitIsRed) {
  for (const bool recorded_paired : {false, true}) {
    paired = recorded_paired;
    commit("a 100\nb 100\n", "Warpmark-Accept: a");
    steady(3);
    steady(1, "a 80\nb 100\n");
    paired = true;
    EXPECT_EQ(gate_on("a 100\nb 100\n"), kRed) << recorded_paired;
  }
}

TEST_F(GateTest, PairsNeedNoHistory) {
  commit("a 100\nb 100\n");
  commit("a 110\n");
  EXPECT_EQ(gate({}, false), kRed);
  EXPECT_EQ(verdicts(), "missing slower ");
}

TEST_F(GateTest, ANewRowIsNewWithoutAWarning) {
  steady(1);
  steady(1, "a 100\nb 100\nc 1\n");
  EXPECT_EQ(verdicts(), "new same same ");
  EXPECT_THAT(last.out, testing::Not(HasSubstr("WARNING")));
}

TEST_F(GateTest, ABaseThatCannotBeBuiltIsSaidAndMeasuredAgain) {
  steady(2);
  const std::string newer_build = "WARPMARK_BUILD=grep -q c rows && " + build;
  EXPECT_EQ(gate_on("a 150\nb 100\nc 1\n", {newer_build}), kRed);
  EXPECT_THAT(last.out, HasSubstr("no paired run against"));
  EXPECT_THAT(last.err, HasSubstr("measuring the suspect rows again"));
}

TEST_F(GateTest, ADoubtIsMeasuredAgainReportedAndNeverTheLevel) {
  paired = false;
  for (const int time : {100, 103, 97, 102, 98, 100}) gate_on(fmt::format("a {}\n", time));
  for (int n = 0; n < 5; ++n) {
    EXPECT_EQ(gate_on("a 107\n"), kGreen);
    EXPECT_EQ(verdicts(), "unsure ") << n;
    EXPECT_THAT(last.err, HasSubstr("measuring the suspect rows again"));
  }
  paired = true;
  EXPECT_EQ(gate(), kRed);
}

TEST_F(GateTest, ANewKindOfMachineStartsASeries) {
  paired = false;
  steady(1);
  EXPECT_EQ(gate_on("a 900\nb 900\n", {"CPU=B"}), kGreen);
  EXPECT_THAT(last.out, HasSubstr("nothing was compared"));
  EXPECT_EQ(records(), 2);
}

TEST_F(GateTest, AShallowCloneIsDeepened) {
  steady(1);
  commit("a 120\nb 100\n");
  commit("a 120\nb 100\n");
  git({"push", "--quiet", "origin", "main"});
  git({"clone", "--quiet", "--depth=1", "file://" + scratch.path("remote"), scratch.path("shallow")});
  clone = scratch.path("shallow");
  EXPECT_EQ(gate(), kRed);
}

TEST_F(GateTest, EightRecordersAtOnceLoseNothing) {
  steady(1);
  std::vector<std::future<Finished>> jobs(8);
  for (std::size_t n = 0; n < jobs.size(); ++n) {
    jobs[n] = std::async(std::launch::async, [this, n] {
      return start({fmt::format("WARPMARK_RESULTS=results{}", n), "WARPMARK_BUILD=true"}, true);
    });
  }
  for (auto& job : jobs) EXPECT_EQ(job.get().exit_code, kGreen);
  EXPECT_EQ(records(), 9);
}

TEST_F(GateTest, ARefusedPushIsNamed) {
  executable(scratch.write("remote/hooks/pre-receive", "#!/bin/sh\nexit 1\n"));
  EXPECT_EQ(gate_on("a 1\n"), kBroken);
  EXPECT_THAT(last.out, HasSubstr("git push failed"));
}

TEST_F(GateTest, AProgramThatKnowsRequireGpuIsGivenIt) {
  commit("a 1\n");
  const std::string script =
      "#!/bin/sh\ncase $* in *list_tests*) ;; --require_gpu*) echo no usable GPU >&2; exit 2 ;; esac\n";
  executable(scratch.write("ours", script));
  EXPECT_EQ(gate({"WARPMARK_BENCH=" + scratch.path("ours")}), kBroken);
  EXPECT_THAT(last.out, HasSubstr("no usable GPU"));
}

}  // namespace
}  // namespace warpmark::tools
