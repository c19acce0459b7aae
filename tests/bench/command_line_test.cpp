#include <gmock/gmock.h>

#include <utility>

#include "tests/helpers/bench_run.hpp"

namespace warpmark::test {
namespace {

using testing::HasSubstr;

Finished bench(Words flags, const Words& environment = kNoGpu) {
  flags.insert(flags.begin(), program("bench"));
  return run_program(flags, environment);
}

const std::string kQuickRow = "--benchmark_filter=Himeno<float>/CpuSerial/size:S";

TEST(CommandLine, BadInputGetsOneSentenceAndExit2) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"--nonsense", "'--nonsense' is not a flag"},
      {"stray", "'stray' is not a flag"},
      {"--device=first", "--device takes a whole number"},
      {"--device=-1", "--device takes a whole number"},
      {"--device", "--device needs a value"},
      {"--device=0", "no usable GPU"},
      {"--require_gpu", "no usable GPU"},
      {"--require_gpu=maybe", "takes true or false"},
      {"--device_info", "no usable GPU"},
      {"--hardware_counters=dram", "metrics such as dram__bytes.sum, not 'dram'"},
      {"--hardware_counters=sm__cycles_active.sum,", "not ''"},
      {"--axis", "--axis needs a value"},
      {"--axis=size", "takes a name and its values"},
      {"--axis=size=S,,M", "cannot stand in a row's name"},
      {"--axis=tile=8", "no selected row has an axis 'tile'. They have: size"},
      {"--batch=0", "from 1 to 512"},
      {"--sustained=0.1", "seconds from 1 to"},
      {"--sustained", "needs a value"},
      {"--himeno_grid=2x9x9", "from 3 to 32768"},
      {"--himeno_grid=9x9x999999", "from 3 to 32768"},
      {"--himeno_grid=9x9", "takes three sides"},
      {"--himeno_grid=9x9x99999999999999999999", "takes three sides"},
      {"--himeno_start=cold", "standard or random"},
      {"--benchmark_filter=NoSuchRow", "no row matches"},
      {"--benchmark_filter=(", "no regular expression"},
      {"--benchmark_filter=" + std::string(20000, 'a'), "longer than the limit"},
      {"--benchmark_format=xml", "console, json or csv"},
      {"--benchmark_time_unit=h", "ns, us, ms or s"},
      {"--benchmark_min_time=soon", "takes seconds"},
      {"--benchmark_repetitions=0", "from 1 to"},
      {"--benchmark_out=/no/such/folder/run.json", "cannot write /no/such/folder/run.json"},
      {"--benchmark_out=/", "cannot write /"}};
  for (const auto& [flag, cause] : cases) {
    const Finished run = bench({kQuickRow, flag});
    EXPECT_EQ(run.exit_code, 2) << flag;
    EXPECT_THAT(run.err, HasSubstr(cause)) << flag;
    EXPECT_EQ(lines_of(run.err).size(), 1) << run.err;
  }
}

TEST(CommandLine, BadInputLeavesAnOldResultFileAlone) {
  const Scratch scratch;
  const std::string old = scratch.write("run.json", "precious");
  EXPECT_EQ(bench({"--benchmark_out=" + old, "--require_gpu"}).exit_code, 2);
  EXPECT_EQ(read_file(old), "precious");
}

TEST(CommandLine, ResultsThatCannotBeSavedArePrinted) {
  const Finished run = bench({kQuickRow, "--benchmark_out=/dev/full"});
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.out, HasSubstr("\"benchmarks\""));
}

TEST(CommandLine, AFullDiskLeavesTheEarlierFileWhole) {
  const Scratch scratch;
  const std::string old = scratch.write("run.json", "precious");
  const std::string script = R"(set -o pipefail; (ulimit -f 1; exec "$@") | cat)";  // Room for 1 KiB in any file.
  const Finished run =
      run_program({"bash", "-c", script, "bash", program("bench"), kQuickRow, "--benchmark_out=" + old}, kNoGpu);
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.out, HasSubstr("\"benchmarks\""));
  EXPECT_EQ(read_file(old), "precious");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
}

TEST(CommandLine, AClosedPipeDoesNotLoseTheNewFile) {
  const Scratch scratch;
  const std::string script = R"(exec > >(true); wait $!; exec "$@")";
  const Finished run = run_program(
      {"bash", "-c", script, "bash", program("bench"), kQuickRow, "--benchmark_out=" + scratch.path("run.json")},
      kNoGpu);
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.err, HasSubstr("cannot write to standard output"));
  EXPECT_EQ(nlohmann::json::parse(read_file(scratch.path("run.json"))).at("benchmarks").size(), 1);
}

TEST(CommandLine, ASecondRunKeepsTheFilesLinkAndPermissions) {
  namespace fs = std::filesystem;
  const Scratch scratch;
  const std::string old = scratch.write("old/run.json", "earlier");
  fs::permissions(old, fs::perms::owner_all);
  fs::create_symlink(old, scratch.path("latest.json"));
  EXPECT_EQ(bench({kQuickRow, "--benchmark_out=" + scratch.path("latest.json")}).exit_code, 0);
  EXPECT_TRUE(fs::is_symlink(scratch.path("latest.json")));
  EXPECT_EQ(fs::status(old).permissions(), fs::perms::owner_all);
  EXPECT_THAT(read_file(old), HasSubstr("\"benchmarks\""));
}

TEST(CommandLine, AGridTooLargeForMemoryIsSkippedWithItsSize) {
  const Finished run = bench({"--benchmark_filter=Himeno.*CpuSerial", "--himeno_grid=30000x30000x30000"});
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.out, HasSubstr("GiB of host memory"));
  EXPECT_THAT(run.err, HasSubstr("GiB of host memory")) << "a program that starts bench shows its last words";
}

TEST(CommandLine, HelpListsOurFlagsBesideTheLibrarys) {
  const Finished run = bench({"--help"});
  EXPECT_EQ(run.exit_code, 0);
  for (const char* flag : {"--device=N", "--require_gpu", "--himeno_grid=IxJxK", "--benchmark_filter"}) {
    EXPECT_THAT(run.out, HasSubstr(flag));
  }
}

TEST(CommandLine, TheLibrarysEnvironmentVariablesWork) {
  const Finished run = bench({kQuickRow}, {"BENCHMARK_FORMAT=json", "BENCHMARK_TIME_UNIT=ms"});
  EXPECT_EQ(nlohmann::json::parse(run.out).at("benchmarks").at(0).at("time_unit"), "ms");
}

TEST(CommandLine, RowsOnManagedMemoryRunOnlyOnRequest) {
  EXPECT_THAT(bench({"--benchmark_list_tests"}).out, testing::Not(HasSubstr("Managed")));
  EXPECT_THAT(bench({"--benchmark_list_tests", "--managed_memory"}).out, HasSubstr("Himeno<float>/Managed/size:L/"));
  EXPECT_THAT(run_program({program("bench"), "--benchmark_filter=UnifiedMemory"}).out, HasSubstr("Skipped 3 rows"));
}

TEST(CommandLine, HimenoRunsCheckedOnTheCpuInATableOf120Columns) {
  const BenchRun run = run_bench("bench", {"--benchmark_filter=Himeno.*size:S", "--benchmark_repetitions=2"}, kNoGpu);
  EXPECT_EQ(run.exit_code, 0) << run.out;
  const std::string row = "Himeno<float>/CpuParallel/size:S";
  EXPECT_NEAR(run.value(row, "gosa"), 3.296538e-03, 1e-5);
  EXPECT_NEAR(run.value(row, "flops_per_second") * run.value(row, "real_time") * 1e-6, 34.0 * 62 * 62 * 126, 1);
  for (const std::string& line : lines_of(run.out)) EXPECT_LE(line.size(), 120) << line;
}

}  // namespace
}  // namespace warpmark::test
