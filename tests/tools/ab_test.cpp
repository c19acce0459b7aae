// warpmark ab, on stand-in programs.
#include "tests/tools/repository.hpp"

namespace warpmark::tools {
namespace {

using nlohmann::json;
using test::Finished;
using test::Words;
using testing::HasSubstr;

class Ab : public RepositoryTest {
 protected:
  std::string stand_in(const std::string& name, const std::string& rows) {
    scratch.write(name + ".rows", rows);
    std::filesystem::remove(scratch.path(name));
    std::filesystem::create_symlink(test::program("stand_in"), scratch.path(name));
    return scratch.path(name);
  }

  Finished ab(const std::string& old, const std::string& now, Words flags = {}) {
    flags.insert(flags.begin(), {"ab", stand_in("old", old), stand_in("new", now), "--format=json"});
    return warpmark(flags);
  }

  Finished against(const std::string& revision) {
    return in_clone({test::program("warpmark"), "ab", revision, "./bench", "--build", build, "--format=json"});
  }
};

TEST_F(Ab, GivesComparesVerdictsAndExitCodes) {
  const Finished run =
      ab("same 10\nup 10\ndown 10\ngone 10\nbreaks 10\n", "same 10\nup 12\ndown 5\nbreaks -1\nadded 1\n");
  EXPECT_EQ(run.exit_code, 1) << run.err;
  EXPECT_EQ(column(run, "name"), "breaks gone up down added same ");
  EXPECT_EQ(column(run, "verdict"), "failed missing slower faster new same ");
  EXPECT_THAT(run.err, HasSubstr("pair 1, all rows"));
  EXPECT_EQ(ab("a 10\n", "a 10.3\n").exit_code, 0);
  EXPECT_EQ(ab("a 10\n", "a 10.3\n", {"--threshold=1%"}).exit_code, 1);
}

TEST_F(Ab, FlagsAndFiltersReachBothPrograms) {
  EXPECT_EQ(column(ab("a 1\nb -3\n", "a 1\nb -3\n", {"--", "--benchmark_filter=a"}), "name"), "a ");
  EXPECT_EQ(column(ab("a 1\nb -3\n", "a 1\nb -3\n", {"--filter=a"}), "name"), "a ");
}

TEST_F(Ab, GoesOnWithTheUndecidedRowsAloneAndKeepsTheRuns) {
  const std::string rows = "steady 10\nno(i)sy 10 0.05\n";
  const Words keep{"--keep", scratch.path("kept"), "--threshold=2%"};
  const Finished run = ab(rows, rows, keep);
  const auto runs = read_runs(scratch.path("kept/new"));
  EXPECT_EQ(runs.size(), json::parse(run.out).at("pairs"));
  EXPECT_EQ(runs.front().benchmarks.size(), 2);
  ASSERT_EQ(runs.back().benchmarks.size(), 1);
  EXPECT_EQ(runs.back().benchmarks[0].name, "no(i)sy");
  EXPECT_THAT(ab(rows, rows, keep).err, HasSubstr("is there already"));
}

TEST_F(Ab, EveryTwoPairsHaveBothOrders) {
  const std::string log = scratch.path("order");
  for (const std::string side : {"a", "b"}) {
    const std::string script =
        fmt::format("#!/bin/sh\nprintf {} >>'{}'\nexec '{}' \"$@\"\n", side, log, stand_in("real", "x 1\n"));
    executable(scratch.write(side, script));
  }
  ASSERT_EQ(warpmark({"ab", scratch.path("a"), scratch.path("b"), "--threshold=50%"}).exit_code, 0);
  EXPECT_THAT(test::read_file(log), testing::MatchesRegex("(abba|baab){2}"));
}

TEST_F(Ab, WhenTheTimeIsSpentTheRestIsUnsure) {
  const Finished run = ab("a 10 0.1\n", "a 10 0.1\n", {"--max-time=0.5", "--threshold=0.01%"});
  EXPECT_EQ(run.exit_code, 0) << run.err;
  EXPECT_EQ(column(run, "verdict"), "unsure ");
  EXPECT_THAT(run.out, HasSubstr("1 row undecided: allow more time"));
}

TEST_F(Ab, WhatCannotBeJudgedIsNamed) {
  const std::vector<std::pair<Finished, std::string>> cases{
      {ab("a 1\n", "a -2\n", {"--max-time=0.3"}), "timed out"},
      {ab("a 1\n", "a -3\n"), "new ended with exit code 134"},
      {ab("a 1\n", "a 1\n", {"--", "--nonsense"}), "unrecognized command-line flag"},
      {ab("a 1\n", "a 1\n", {"--filter=z"}), "no results"},
      {ab("a 1\n", "b 1\n"), "nothing to compare"},
      {ab("a 1\n", "a 1\n", {"--max-time=0"}), "--max-time"},
      {warpmark({"ab", "/no/such", "/no/such"}), "cannot start /no/such"},
      {against("nowhere"), "'nowhere' names no commit"}};
  for (const auto& [run, cause] : cases) {
    EXPECT_EQ(run.exit_code, 2) << cause;
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
}

TEST_F(Ab, CtrlCEndsTheProgramThatRuns) {
  const std::string hangs = stand_in("hangs", "a -2\n");
  const Finished run = test::run_program({"timeout", "--foreground", "--preserve-status", "-s", "INT", "1",
                                          test::program("warpmark"), "ab", hangs, hangs});
  EXPECT_EQ(run.exit_code, 130);
  EXPECT_EQ(test::run_program({"sh", "-c", "cat /proc/[0-9]*/cmdline"}).out.find(hangs), std::string::npos);
}

TEST_F(Ab, CtrlCPrintsTheVerdictsSoFar) {
  const std::string script =
      fmt::format("#!/bin/sh\n[ -e '{0}' ] && kill -INT $PPID && exec sleep 10\ntouch '{0}'\nexec '{1}' \"$@\"\n",
                  scratch.path("ran"), stand_in("real", "a 1\n"));
  const std::string interrupts_its_second_run = executable(scratch.write("new", script));
  const Finished run = warpmark({"ab", stand_in("old", "a 1\n"), interrupts_its_second_run});
  EXPECT_EQ(run.exit_code, 130) << run.err;
  EXPECT_THAT(run.out, testing::ContainsRegex("runs ended with 1 row undecided.*Interrupted after 1 pair.*1 unsure"));
}

TEST_F(Ab, ARevisionIsBuiltAsideOnceAndTheCheckoutIsLeftAlone) {
  commit("a 10\n");
  scratch.write("clone/rows", "a 20\n");
  EXPECT_EQ(column(against("HEAD"), "verdict"), "slower ");
  scratch.write("clone/rows", "a 5\n");
  EXPECT_EQ(column(against("HEAD"), "verdict"), "faster ");
  EXPECT_EQ(test::read_file(scratch.path("builds")).size(), 3);
  EXPECT_EQ(git({"status", "--porcelain"}), " M rows");
}

TEST_F(Ab, AFailedBuildIsNotKept) {
  commit("a 10\nunbuildable 1\n");
  commit("a 10\n");
  for (int attempt = 0; attempt < 2; ++attempt) EXPECT_THAT(against("HEAD~").err, HasSubstr("the build failed"));
}

TEST_F(Ab, TheBisectRecipeFindsTheCommit) {
  const std::string good = commit("a 10\n");
  commit("a 10\nunbuildable 1\n");
  commit("a 10\n");
  const std::string guilty = commit("a 12\n");
  commit("a 12\nunbuildable 1\n");
  commit("a 12\n");
  git({"bisect", "start", "HEAD", good});
  git({"bisect", "run", "sh", "-c", R"("$0" ab "$1" ./bench --build "$2"; code=$?; exit $((code == 2 ? 125 : code)))",
       test::program("warpmark"), good, build});
  EXPECT_EQ(git({"rev-parse", "refs/bisect/bad"}), guilty);
}

}  // namespace
}  // namespace warpmark::tools
