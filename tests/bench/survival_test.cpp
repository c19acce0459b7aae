// No row ends the run.
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/helpers/bench_run.hpp"

namespace warpmark::test {
namespace {

using testing::HasSubstr;

BenchRun fatal(const std::string& filter, Words flags = {}, const Words& before = kNoGpu) {
  flags.insert(flags.end(), {"--benchmark_filter=" + filter, "--row_timeout=1"});
  return run_bench("faulty_bench", flags, before);
}

std::string statuses(const BenchRun& run) {
  std::string all;
  for (const auto& row : run.rows()) all += row.contains("error_occurred") ? 'F' : '.';
  return all;
}

TEST(Survival, ARowThatEndsItsProcessFailsWithTheCauseAndTheRestRun) {
  const BenchRun run = fatal("^Fatal|^fatal|Cpu/Right");
  EXPECT_EQ(run.exit_code, 1);
  const std::map<std::string, std::string> causes{{"abort", "signal 6"},    {"segfault", "signal 11"},
                                                  {"kill", "signal 9"},     {"exit", "with exit code 0"},
                                                  {"quick_exit", "code 3"}, {"hang", "no progress for 1 s"}};
  for (const auto& [how, cause] : causes)
    EXPECT_THAT(run.row("Fatal/Ends/by:" + how).at("error_message"), HasSubstr(cause));
  EXPECT_EQ(statuses(run), "F.FFFFFF.");
  EXPECT_EQ(run.rows()[0].at("name"), "fatal_plain");
  EXPECT_EQ(run.rows().back().at("family_index"), 8);
  EXPECT_EQ(run.json.at("context").at("families").size(), 2);
  EXPECT_THAT(run.err, HasSubstr("7 rows failed"));
}

TEST(Survival, TheConsoleShowsEachRowOnceAndTheLessonHasThemAll) {
  const std::string out = fatal("^Fatal.*(abort|nothing)|Cpu/Right").out;
  for (const char* once : {"CPU: ", "\nCpu/Right", "FAILED: it crashed", "\nFatal/Ends/by:nothing"})
    EXPECT_EQ(occurrences(out, once), 1) << once << out;
}

TEST(Survival, AlsoAmongRepetitionsInAnyOrder) {
  const BenchRun run =
      fatal("^fatal|by:(exit|nothing)", {"--benchmark_repetitions=2", "--benchmark_enable_random_interleaving"});
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.row("Fatal/Ends/by:exit").at("error_message"), HasSubstr("exit code 0"));
  EXPECT_GT(run.value("Fatal/Ends/by:nothing", "real_time"), 0);
  EXPECT_THAT(run.rows().dump(), HasSubstr("\"fatal_plain\""));
}

TEST(Survival, AFailureAmongInterleavedRowsStandsOnceAndTheRowsAreInOrder) {
  const Words flags{"--benchmark_repetitions=2", "--benchmark_enable_random_interleaving"};
  // Only some orders end the sound row before the crash.
  for (int attempt = 0; attempt < 16; ++attempt) {
    const BenchRun run = fatal("^fatal|by:nothing", flags);
    EXPECT_THAT(run.err, HasSubstr("1 row failed"));
    EXPECT_EQ(run.rows()[0].at("name"), "fatal_plain");
  }
  for (int attempt = 0; attempt < 4; ++attempt)
    EXPECT_EQ(fatal("^wanders|Cpu/Right|by:nothing", flags).rows()[0].at("run_name"), "wanders/iterations:1");
}

TEST(Survival, NoNamesakeIsLostOrRunTwice) { EXPECT_EQ(statuses(fatal("^twin|by:nothing")), ".FF."); }

TEST(Survival, TheFileIsWhereItWasAskedForThoughARowChangesTheFolder) {
  const Scratch scratch;
  std::filesystem::create_directory(scratch.path("here"));
  run_program({"env", "-C", scratch.path("here"), program("faulty_bench"), "--benchmark_filter=^wanders",
               "--benchmark_out=run.json"},
              kNoGpu);
  EXPECT_THAT(read_file(scratch.path("here/run.json")), HasSubstr("wanders"));
}

TEST(Survival, AClosedStdoutDoesNotChangeTheCause) {
  const BenchRun run = fatal("^fatal", {}, {kNoGpu[0], "sh", "-c", R"("$@" <&- >&-)", "sh"});
  EXPECT_THAT(run.rows().at(0).at("error_message"), HasSubstr("signal 6"));
}

TEST(Survival, ARowThatMakesProgressMayTakeLongerThanTheLimit) {
  EXPECT_EQ(fatal("Cpu/Right", {"--benchmark_min_time=1.5"}).exit_code, 0);
}

TEST(Survival, OnRequestOrUnderAToolTheRowsRunInTheFirstProcess) {
  EXPECT_EQ(fatal("by:exit", {"--in_process"}).exit_code, 1);
  EXPECT_EQ(fatal("by:abort", {"--in_process"}).exit_code, 128 + SIGABRT);
  EXPECT_EQ(fatal("by:abort", {}, {kNoGpu[0], "NSYS_PROFILING_SESSION_ID=1"}).exit_code, 128 + SIGABRT);
}

TEST(Survival, ASecondCtrlCEndsARowThatHangsAndTheFileIsWhole) {
  const std::string twice = R"("$@" & for n in 1 2; do sleep $n.2; kill -TERM $!; done; wait $!)";
  const BenchRun run = run_bench("faulty_bench", {"--benchmark_filter=Cpu/Right|by:(hang|nothing)"},
                                 {kNoGpu[0], "sh", "-c", twice, "sh"});
  EXPECT_EQ(run.exit_code, 128 + SIGTERM);
  EXPECT_EQ(run.json.at("context").value("interrupted", false), true);
  EXPECT_EQ(statuses(run), ".");
}

}  // namespace
}  // namespace warpmark::test
