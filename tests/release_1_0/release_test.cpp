// Scripts and files from release 1.0.0 must keep working.
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/helpers/bench_run.hpp"
#include "tests/helpers/gpu_test.hpp"
#include "tests/tools/runs.hpp"

namespace warpmark::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using tools::warpmark;

std::string released(const std::string& name) { return WARPMARK_RELEASE_FOLDER "/" + name; }

const Words kSameRun{"--benchmark_filter=Himeno<float>/(CpuSerial|Fused)/size:S|VectorAdd.*Cpu/size:256KiB",
                     "--benchmark_repetitions=3"};

void expect_listed(const std::string& file, Words flags) {
  flags.insert(flags.begin(), {program("bench"), "--benchmark_list_tests"});
  const Words listed = lines_of(run_program(flags, kNoGpu).out);
  const Words wanted = lines_of(read_file(released(file)));
  ASSERT_GT(wanted.size(), 200);
  for (const std::string& name : wanted) EXPECT_EQ(std::count(listed.begin(), listed.end(), name), 1) << name;
}

void expect_same_fields(const json& old, const json& now) {
  const auto kind = [](const json& value) { return std::string(value.type_name()); };
  for (const auto& [key, value] : old.items()) {
    ASSERT_TRUE(now.contains(key)) << key;
    EXPECT_EQ(kind(now.at(key)), kind(value)) << key;
    if (value.is_object()) expect_same_fields(value, now.at(key));
    if (value.is_array() && !value.empty() && value[0].is_object() && !now.at(key).empty())
      expect_same_fields(value[0], now.at(key)[0]);
  }
}

TEST(Release1, EveryRowIsStillListed) {
  expect_listed("rows.txt", {});
  expect_listed("rows-on-request.txt", {"--himeno_all", "--managed_memory"});
}

TEST(Release1, BenchTakesEveryFlag) {
  for (const char* flag :
       {"--device=0", "--require_gpu", "--hardware_counters", "--managed_memory", "--device_info", "--profile",
        "--version", "--help", "--himeno_all", "--himeno_grid=9x9x9", "--himeno_start=random",
        "--benchmark_min_time=0.1", "--benchmark_min_time=0.1s", "--benchmark_min_warmup_time=0.1",
        "--benchmark_time_unit=ms", "--benchmark_color=no", "--benchmark_out_format=csv"}) {
    EXPECT_EQ(run_program({program("bench"), "--benchmark_list_tests", flag}).exit_code, 0) << flag;
  }
}

TEST(Release1, WarpmarkTakesEveryFlag) {
  const std::map<std::string, Words> flags{
      {"compare", {"--all", "--allow-missing", "--filter", "--metric", "--threshold", "--thresholds"}},
      {"rank", {"--baseline", "--filter"}},
      {"claims", {}},
      {"report", {"--output"}},
      {"record", {"--commit", "--history"}},
      {"history", {"--filter", "--metric", "--threshold"}},
      {"resources", {"--all", "--allow-spill", "--threads"}},
      {"occupancy", {"--arch", "--registers", "--shared", "--threads"}}};
  for (const auto& [command, own] : flags) {
    const std::string help = warpmark({command, "--help"}).out;
    EXPECT_THAT(help, HasSubstr("--format "));
    for (const std::string& flag : own) EXPECT_THAT(help, HasSubstr(flag + " ")) << command;
  }
}

TEST(Release1, TheSameRunHasEveryJsonField) {
  // Since 2.0 Himeno's CPU rows have no bound.
  json old = json::parse(read_file(released("run.json")));
  old.at("context").at("ceilings").erase("host_read");
  for (json& row : old.at("benchmarks")) {
    row.erase("bound");
    row.erase("pct_of_bound");
  }
  const BenchRun now = run_bench("bench", kSameRun, kNoGpu);
  expect_same_fields(old.at("context"), now.json.at("context"));
  EXPECT_EQ(now.json.at("context").at("warpmark_format"), 1);
  ASSERT_EQ(now.rows().size(), old.at("benchmarks").size());
  for (std::size_t n = 0; n < now.rows().size(); ++n) {
    const json& row = old.at("benchmarks")[n];
    expect_same_fields(row, now.rows()[n]);
    for (const char* key : {"name", "run_name", "run_type", "time_unit", "label", "clock", "bound"})
      EXPECT_EQ(now.rows()[n].value(key, ""), row.value(key, "")) << key;
  }
}

TEST(Release1, TheSameRunHasEveryCsvColumn) {
  Words flags = kSameRun;
  flags.emplace_back("--benchmark_format=csv");
  std::string old = lines_of(read_file(released("run.csv"))).at(0);
  const std::string gone = R"(,"pct_of_bound")";
  EXPECT_THAT(run_bench("bench", flags, kNoGpu).out, testing::StartsWith(old.erase(old.find(gone), gone.size())));
}

TEST(Release1, ItsResultsOpenWhole) {
  for (const char* file : {"run.json", "run.csv"}) {
    const warpmark::Run run = tools::read_run(released(file));
    ASSERT_EQ(run.rows.size(), 3) << file;
    EXPECT_EQ(run.rows[0].series("real_time")->samples.size(), 3);
    EXPECT_NEAR(run.rows[0].centre("gosa").value(), 3.296794e-3, 1e-9);
    EXPECT_EQ(run.rows[1].status, Status::kSkipped);
  }
  EXPECT_NEAR(tools::read_run(released("run.json")).rows[0].centre("real_time").value(), 2583.7466e-6, 1e-9);
  EXPECT_EQ(warpmark({"claims", released("run.json")}).exit_code, 0);
}

TEST(Release1, ItsHistoryOpensAndKnowsItsRuns) {
  const Scratch scratch;
  std::filesystem::copy(released("history"), scratch.path("history"));
  const Finished trends = warpmark({"history", scratch.path("history"), "--format=json"});
  EXPECT_EQ(json::parse(trends.out).at("warnings"), json::array());
  EXPECT_EQ(tools::column(trends, "runs", "trends"), "3 3 ");
  const Finished judged = warpmark({"compare", scratch.path("history"), released("run.json"), "--format=json"});
  EXPECT_EQ(judged.exit_code, 0) << judged.out << judged.err;
  EXPECT_EQ(tools::column(judged, "base_samples"), "2 2 ");
  const Finished again = warpmark({"record", released("run.json"), "--history", scratch.path("history"),
                                   "--commit=a13764eea41ad048843b3c53162ea7fd86363415"});
  EXPECT_THAT(again.out, HasSubstr("Already recorded")) << again.err;
}

using Release1OnGpu = GpuTest;

TEST_F(Release1OnGpu, ARowOnTheCardHasEveryJsonField) {
  const BenchRun run = run_bench("bench", {"--benchmark_filter=Himeno<float>/Fused/size:S"});
  for (const char* key : {"gpu_name", "gpu_index", "gpu_compute_capability", "gpu_multiprocessors", "gpu_memory_bytes",
                          "gpu_driver", "cuda_driver"})
    EXPECT_TRUE(run.json.at("context").contains(key)) << key;
  for (const char* key : {"bytes_per_second", "flops_per_second", "pct_of_bound", "noise_pct", "registers",
                          "occupancy_pct", "stack_bytes", "gosa", "sm_clock_mhz", "clock", "bound"})
    EXPECT_TRUE(run.row("Himeno<float>/Fused/size:S").contains(key)) << key;
}

}  // namespace
}  // namespace warpmark::test
