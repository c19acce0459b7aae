// compare and rank, as a user runs them.
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/helpers/process.hpp"
#include "tests/tools/runs.hpp"
#include "tools/judge/names.hpp"
#include "tools/print/comparison_output.hpp"

namespace warpmark::tools {
namespace {

using nlohmann::json;
using test::Finished;
using test::Words;
using testing::HasSubstr;
using testing::Not;

class Commands : public testing::Test {
 protected:
  Finished compare_texts(const std::string& base, const std::string& now, Words flags = {}) {
    flags.insert(flags.begin(), {"compare", scratch.write("base.json", base), scratch.write("new.json", now)});
    return warpmark(flags);
  }

  Finished compare(const Rows& base, const Rows& now, const Words& flags = {}) {
    return compare_texts(run_text(repeated(base)), run_text(repeated(now)), flags);
  }

  test::Scratch scratch;
  const json broken{{"error_occurred", true}, {"error_message", "boom"}};
  const json skipped{{"skipped", true}, {"skip_message", "no card"}};
};

TEST_F(Commands, EachVerdictHasItsPlaceWorstFirst) {
  const Finished run = compare({row("same", 10), row("up", 10), row("upper", 10), row("down", 10), row("breaks", 10),
                                row("gone", 10), row("skips", 10), row("was", 0, broken), row("never", 0, skipped)},
                               {row("same", 0.0102, {{"time_unit", "us"}}), row("up", 11), row("upper", 20),
                                row("down", 5), row("breaks", 0, broken), row("skips", 0, skipped),
                                row("was", 0, broken), row("added", 1), row("never", 0, skipped)},
                               {"--format", "json"});
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_EQ(column(run, "name"), "breaks gone skips upper up was down added same ");
  EXPECT_EQ(column(run, "verdict"), "failed missing missing slower slower failed faster new same ");
  EXPECT_EQ(column(run, "fails_gate"), "true true true true true false false false false ");
  EXPECT_NEAR(json::parse(run.out).at("geometric_mean"), std::pow(2 * 1.1 * 0.5 * 1.02, 0.25), 1e-9);
}

TEST_F(Commands, FlagsMoveTheGate) {
  const Rows base{row("a", 10), row("b", 10)};
  const Rows slower{row("a", 10.3), row("b", 10)};
  EXPECT_EQ(compare(base, slower).exit_code, 0);
  EXPECT_EQ(compare(base, slower, {"--threshold", "2%"}).exit_code, 1);
  EXPECT_EQ(compare(base, slower, {"--threshold", "2%", "--filter", "b"}).exit_code, 0);
  EXPECT_EQ(compare(base, slower, {"--thresholds", scratch.write("t", "^a 1%\n")}).exit_code, 1);
  EXPECT_EQ(compare(base, {row("a", 10)}).exit_code, 1);
  EXPECT_EQ(compare(base, {row("a", 10)}, {"--allow-missing"}).exit_code, 0);
}

TEST_F(Commands, ForARateHigherIsBetter) {
  const Rows fast{row("a", 10, {{"bytes_per_second", 2e9}})};
  const Rows slow{row("a", 10, {{"bytes_per_second", 1e9}})};
  EXPECT_EQ(compare(slow, fast, {"--metric", "bytes_per_second"}).exit_code, 0);
  const Finished run = compare(fast, slow, {"--metric", "bytes_per_second", "--format", "json"});
  EXPECT_EQ(column(run, "verdict") + column(run, "ratio"), "slower 0.5 ");
}

TEST_F(Commands, TheTableFoldsWhatIsTheSameAndShowsTheLikelyCause) {
  const Finished run = compare({row("steady", 10), row("k", 10, {{"registers", 64}, {"gosa", 1}})},
                               {row("steady", 10), row("k", 20, {{"registers", 65}, {"gosa", 1}})});
  EXPECT_THAT(run.out, HasSubstr("moved with it: registers 64 → 65\n"));
  EXPECT_THAT(run.out, Not(testing::ContainsRegex("steady|\033")));
  EXPECT_THAT(test::lines_of(run.out).back(), testing::StartsWith("Regression: 1 slower, 1 same"));
}

TEST(Colour, TheLastLineIsGreenOnlyIfNoRowIsSlowerOrUnsure) {
  const auto last_line = [](const RowComparison& worst) {
    const Comparison comparison{.rows = {worst, {.name = "steady"}}};
    return test::lines_of(render(to_document(comparison, false), Format::kTable, true)).back();
  };
  using testing::StartsWith;
  EXPECT_THAT(last_line({"a", Verdict::kFaster}), StartsWith("\033[32mNo regression: 1 faster"));
  EXPECT_THAT(last_line({"a", Verdict::kUnsure}), StartsWith("\033[33mNo regression: 1 unsure"));
  EXPECT_THAT(last_line({.name = "a", .verdict = Verdict::kSlower, .fails_gate = true}),
              StartsWith("\033[31mRegression: 1 slower"));
}

TEST_F(Commands, TheCountersThatMovedMostComeFirstUnderAFasterRowToo) {
  const Finished run =
      compare({row("k", 20, {{"a", 10}, {"b", 10}, {"c", 10}})}, {row("k", 10, {{"a", 9}, {"b", 1}, {"c", 20}})});
  EXPECT_THAT(run.out, HasSubstr("moved with it: b 10 → 1, c 10 → 20, a 10 → 9\n"));
}

TEST_F(Commands, StrayBankConflictsExplainNothing) {
  const auto after = [&](double conflicts) {
    const char* const counter = "bank_conflicts_per_request";
    return compare({row("k", 10, {{counter, 2e-4}})}, {row("k", 20, {{counter, conflicts}})}).out;
  };
  EXPECT_EQ(test::occurrences(after(6e-4), "moved with it"), 0);
  EXPECT_THAT(after(7.0002), HasSubstr("moved with it: bank_conflicts_per_request 0 → 7\n"));
}

TEST_F(Commands, OneRunASideIsJudgedByWhatTheRowDependsOn) {
  const auto verdict = [&](double microseconds, double ratio, json more, const char* new_card = "A") {
    more.update({{"time_unit", "us"}, {"noise_pct", 0.2}});
    const auto on = [](const char* card) { return json{{"gpu_name", "H100"}, {"gpu_uuid", card}}; };
    return column(compare_texts(run_text({row("a", microseconds, more)}, on("A")),
                                run_text({row("a", ratio * microseconds, more)}, on(new_card)), {"--format=json"}),
                  "verdict");
  };
  const auto on = [](const char* what) { return json{{"depends_on", what}}; };
  EXPECT_EQ(verdict(100, 1.06, on("device"), "B"), "slower ");
  EXPECT_EQ(verdict(5, 1.1, on("device")) + verdict(5, 1.2, on("device")), "unsure slower ");
  EXPECT_EQ(verdict(100, 1.2, on("link")) + verdict(100, 1.4, on("link")), "unsure slower ");
  EXPECT_EQ(verdict(100, 1.4, on("link"), "B") + verdict(100, 2, on("host"), "B"), "unsure slower ");
  // Release 1.0 wrote only these.
  EXPECT_EQ(verdict(100, 1.06, {{"clock", "gated_events"}}), "slower ");
  EXPECT_EQ(verdict(100, 1.2, {{"clock", "gated_events"}, {"bound", "host_to_device"}}), "unsure ");
}

TEST_F(Commands, OnlyHostRowsAreAllowedMoreInAVirtualMachine) {
  const auto verdict = [&](const char* depends_on, double ratio, bool is_virtual) {
    const json fields{{"time_unit", "us"}, {"noise_pct", 0.2}, {"depends_on", depends_on}};
    const json context{{"gpu_name", "H100"}, {"gpu_uuid", "A"}, {"virtual_machine", is_virtual}};
    return column(compare_texts(run_text({row("a", 100, fields)}, context),
                                run_text({row("a", 100 * ratio, fields)}, context), {"--format=json"}),
                  "verdict");
  };
  EXPECT_EQ(verdict("host", 1.4, false), "slower ");
  EXPECT_EQ(verdict("host", 1.4, true) + verdict("host", 1.7, true), "unsure slower ");
  EXPECT_EQ(verdict("link", 1.4, true) + verdict("device", 1.06, true), "slower slower ");
}

TEST_F(Commands, RunsThatWereTimedInDifferentWaysGetAWarning) {
  const auto out = [&](const json& base, const json& now) {
    return compare_texts(run_text({row("a", 1)}, base), run_text({row("a", 1)}, now)).out;
  };
  const json plain{{"timing_mode", "burst"}, {"hardware_counters", "off"}};
  EXPECT_THAT(out(plain, {{"timing_mode", "sustained"}}), HasSubstr("way of timing differs"));
  EXPECT_THAT(out(plain, {{"hardware_counters", "on"}}),
              HasSubstr("hardware counters differs: off in the base, on now"));
  EXPECT_THAT(out(plain, plain) + out({{"timing_mode", "burst"}}, plain), Not(HasSubstr("differs")));
}

TEST_F(Commands, ARowInCsvIsJudgedByWhatItDependsOnToo) {
  const auto verdict = [&](const std::string& kind) {
    const auto csv = [&](const std::string& time) {
      return "name,iterations,real_time,cpu_time,time_unit,noise_pct,depends_on\na,100," + time + ",1,us,0.2," + kind +
             "\n";
    };
    return column(compare_texts(csv("100"), csv("110"), {"--format=json"}), "verdict");
  };
  EXPECT_EQ(verdict("device") + verdict("link"), "slower unsure ");
}

TEST_F(Commands, ADoubtfulThresholdOrAnIdleRuleGetsAWarning) {
  const Rows rows{row("a", 1)};
  EXPECT_THAT(compare(rows, rows, {"--threshold=0.5"}).out,
              testing::AllOf(HasSubstr("is read as 50%"), HasSubstr("threshold 50%")));
  EXPECT_THAT(compare(rows, rows, {"--threshold=1"}).out,
              testing::AllOf(Not(HasSubstr("WARNING")), HasSubstr("threshold 1%")));
  const std::string out =
      compare(rows, rows, {"--all", "--thresholds", scratch.write("rules", "a 9% # noisy\nz 1%\n")}).out;
  EXPECT_THAT(out, testing::AllOf(HasSubstr("rules:2: this rule matches no row"), HasSubstr("its threshold is 9%"),
                                  Not(HasSubstr("rules:1"))));
}

TEST_F(Commands, ThinEvidenceAndZeroTimesAreNamed) {
  const Finished run = compare_texts(run_text({row("a", 10), row("z", 0)}), run_text({row("a", 11), row("z", 5)}));
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.out, testing::AllOf(HasSubstr("2 unsure"), HasSubstr("one sample a side"), HasSubstr("a time of 0")));
}

TEST_F(Commands, AnotherMachineIsNamedAndStillCompared) {
  const auto on = [](const char* gpu, int index) {
    return run_text({row("a", 1)}, {{"gpu_name", gpu}, {"gpu_index", index}});
  };
  const Finished run = compare_texts(on("H100", 0), on("A100", 0));
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.out, testing::StartsWith("WARNING: the GPU differs: H100 in the base, A100 now"));
  EXPECT_THAT(compare_texts(on("H100", 0), on("H100", 3)).out, Not(HasSubstr("WARNING")));
}

TEST_F(Commands, ASideMayBeAFolderOrStandardInput) {
  for (const double time : {10.0, 10.1, 9.9})
    scratch.write(fmt::format("runs/{}.json", time), run_text({row("a", time)}));
  const Finished run = warpmark({"compare", scratch.path("runs"), "-", "--format", "json"}, run_text({row("a", 15)}));
  EXPECT_EQ(column(run, "verdict") + column(run, "base_samples"), "slower 3 ");
}

TEST_F(Commands, BadUsageAndUnreadableInputExit2) {
  const std::string good = scratch.write("good.json", run_text({row("a", 1)}));
  const std::string huge = scratch.write("huge.json", "{");
  std::filesystem::resize_file(huge, std::size_t{1} << 33U);
  const std::vector<std::pair<Words, std::string>> cases{
      {{}, "subcommand"},
      {{"compare", good}, "required"},
      {{"compare", good, good, "--format", "pdf"}, "pdf"},
      {{"compare", good, good, "--threshold", "lots"}, "such as 5%"},
      {{"compare", good, good, "--filter", "("}, "no regular expression"},
      {{"compare", good, good, "--filter", "zzz"}, "nothing to compare"},
      {{"compare", good, good, "--metric", "nope"}, "has nope"},
      {{"compare", good, scratch.write("other.json", run_text({row("b", 1)}))}, "nothing to compare"},
      {{"compare", good, scratch.path("absent")}, "No such file"},
      {{"compare", good, huge}, "limit of 512 MiB"},
      {{"compare", good, "/dev/zero"}, "binary"},
      {{"compare", "-", "-"}, "only one side"},
      {{"rank", good}, "nothing to rank"}};
  for (const auto& [arguments, cause] : cases) {
    const Finished run = warpmark(arguments);
    EXPECT_EQ(run.exit_code, 2) << cause;
    EXPECT_THAT(run.err, HasSubstr(cause));
    EXPECT_EQ(run.out, "");
  }
}

TEST_F(Commands, MarkupInNamesStaysText) {
  const std::string name = "a<b>|*c* [d](e) @f &\"\033[2J\n";
  const auto output = [&](const char* format) {
    return compare({row(name, 1)}, {row(name, 2)}, {"--format", format}).out;
  };
  EXPECT_THAT(output("markdown"), HasSubstr(R"(| a&lt;b&gt;\|\*c\* \[d\](e) @&#8203;f &amp;" \[2J  |)"));
  EXPECT_THAT(output("junit"), HasSubstr(R"(name="a&lt;b&gt;|*c* [d](e) @f &amp;&quot; [2J "><failure)"));
  EXPECT_THAT(output("table"), Not(HasSubstr("\033")));
  EXPECT_EQ(json::parse(output("json")).at("rows")[0].at("name"), name);
}

TEST_F(Commands, MarkdownFitsACommentAndKeepsTheWorst) {
  Rows base;
  Rows now;
  for (int n = 0; n < 3000; ++n) {
    base.push_back(row(fmt::format("a_long_name_of_a_benchmark/{}", n), 1));
    now.push_back(row(fmt::format("a_long_name_of_a_benchmark/{}", n), 2 + n));
  }
  const Finished run = compare_texts(run_text(base), run_text(now), {"--format", "markdown"});
  EXPECT_LE(run.out.size(), 60000);
  EXPECT_THAT(run.out,
              testing::AllOf(HasSubstr("3000 slower"), HasSubstr("benchmark/2999 "), HasSubstr("did not fit")));
}

TEST_F(Commands, RankSetsTheVariantsOfAJobSideBySide) {
  const json context{{"warpmark_format", 1}, {"families", {{{"name", "F"}, {"tuning_axes", {"block"}}}}}};
  const std::string text = run_text(
      repeated({row("F<float>/Slow/size:L/manual_time", 40), row("F<float>/Tuned/size:L/block:32/manual_time", 20),
                row("F<float>/Tuned/size:L/block:64/manual_time", 10), row("F<float>/Other/size:L/manual_time", 10.05),
                row("F<float>/Slow/size:S/manual_time", 1), row("F<double>/Slow/size:L/manual_time", 1)}),
      context);
  const Finished run = warpmark({"rank", "-", "--format", "json"}, text);
  EXPECT_EQ(column(run, "variant"), "Tuned/block:64 Other Tuned/block:32 Slow ");
  EXPECT_EQ(column(run, "place") + column(run, "tied"), "1 1 3 4 true true false false ");
  EXPECT_NEAR(json::parse(run.out).at("rows")[0].at("speedup"), 4, 1e-9);
  EXPECT_EQ(column(warpmark({"rank", "-", "--format", "json", "--baseline", "Tuned"}, text), "baseline"),
            "true false false false ");
  EXPECT_EQ(warpmark({"rank", "-", "--baseline", "Nope"}, text).exit_code, 2);
}

TEST_F(Commands, ARowsWarningTravelsWithIt) {
  const json throttled{{"warning", "throttled"}};
  const std::string out =
      warpmark({"rank", "-"}, run_text({row("Copy/Fast/8", 1, throttled), row("Copy/Slow/8", 2)})).out;
  EXPECT_THAT(out, testing::StartsWith("WARNING: first place in Copy/8 is in doubt: Fast: throttled"));
  EXPECT_THAT(out, HasSubstr("1?  "));
  EXPECT_THAT(compare({row("a", 1, throttled)}, {row("a", 1)}).out, HasSubstr("in the base: throttled"));
  EXPECT_THAT(compare({row("a", 1)}, {row("a", 1, throttled)}).out, HasSubstr("    throttled"));
}

TEST_F(Commands, RankTakesSeveralFilesAndCanGiveTheWinnersAsCsv) {
  const std::string ours =
      scratch.write("ours.json", run_text(repeated({row("F/=A/8/manual_time", 1), row("F/=A/16/manual_time", 9)})));
  const std::string theirs = scratch.write("theirs.json", run_text(repeated({row("F/B/8", 2), row("F/B/16", 3)})));
  EXPECT_EQ(column(warpmark({"rank", ours, theirs, "--format=json"}), "variant"), "=A B B =A ");
  EXPECT_THAT(test::lines_of(warpmark({"rank", ours, theirs, "--best", "--format=csv"}).out),
              testing::ElementsAre(testing::StartsWith("name,job,variant,place,"), HasSubstr(R"("F/8","'=A",1,)"),
                                   HasSubstr(R"("F/16","B",1,)")));
  EXPECT_THAT(warpmark({"rank", theirs, "-"}, test::read_file(theirs)).out, HasSubstr("B (standard input)"));
  EXPECT_EQ(warpmark({"compare", ours, ours, "--format=csv"}).exit_code, 2);
}

TEST_F(Commands, AFilteredRunAgainstAFullBaseSaysWhatToPass) {
  Rows base;
  for (int n = 0; n < 40; ++n) base.push_back(row(std::to_string(n), 1));
  const Finished run = compare(base, {base[0]});
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(test::lines_of(run.out),
              testing::ElementsAre(testing::ContainsRegex("lacks 39 rows.*same --filter.*No regression: 1 same")));
}

TEST_F(Commands, NvbenchsFilesAreReadWithTheirAxesAndNoise) {
  const auto file = [](const char* seconds, const char* noise) {
    return fmt::format(R"({{"meta": {{}}, "devices": [{{"name": "Card"}}], "benchmarks": [{{"name": "copy", "states": [
      {{"axis_values": [{{"name": "T", "value": "F32"}}], "summaries": [
        {{"tag": "nv/cold/time/gpu/mean", "data": [{{"value": "{}"}}]}},
        {{"tag": "nv/cold/time/gpu/stdev/relative", "data": [{{"value": "{}"}}]}}]}},
      {{"axis_values": [{{"name": "T", "value": "F64"}}], "summaries": null, "is_skipped": true}}]}}]}})",
                       seconds, noise);
  };
  const Finished run = compare_texts(file("0.001", "0.001"), file("0.0011", "0.001"), {"--format=json"});
  EXPECT_EQ(column(run, "name") + column(run, "verdict") + column(run, "base"), "copy/T:F32 slower 0.001 ");
  EXPECT_THAT(compare_texts(file("0.001", "0.2"), file("0.0011", "0.2")).out, HasSubstr("1 unsure"));
  ASSERT_EQ(warpmark({"record", "-", "--history", scratch.path("h")}, file("0.001", "0.001")).exit_code, 0);
  EXPECT_EQ(warpmark({"compare", scratch.path("h"), "-"}, file("0.0011", "0.001")).exit_code, 1);
  EXPECT_THAT(warpmark({"rank", "-"}, file("1", "1").substr(0, 200)).err, HasSubstr("nvbench's JSON, but damaged"));
}

TEST_F(Commands, TheOutputSaysWhichWayIsBetterAndAFlagSetsIt) {
  const auto judge = [&](const char* counter, Words flags) {
    flags.insert(flags.end(), {"--metric", counter});
    return compare({row("a", 1, {{counter, 1000}})}, {row("a", 1, {{counter, 500}})}, flags);
  };
  EXPECT_THAT(judge("QPS", {}).out, HasSubstr("Regression: 1 slower (QPS where higher is better"));
  EXPECT_EQ(judge("decode_byte_rate", {}).exit_code, 1);
  EXPECT_EQ(judge("miss_rate", {}).exit_code, 0);
  EXPECT_EQ(judge("score", {"--better=higher"}).exit_code, 1);
  EXPECT_EQ(judge("QPS", {"--better=lower"}).exit_code, 0);
  EXPECT_EQ(judge("QPS", {"--better=up"}).exit_code, 2);
}

TEST_F(Commands, AnotherSuitesKeyForItsCardGetsAWarning) {
  for (const char* key : {"device_name", "GPU", "cuda_gpu_model", "hostname"}) {
    EXPECT_THAT(compare_texts(run_text({row("a", 1)}, {{key, "A"}}), run_text({row("a", 1)}, {{key, "B"}})).out,
                HasSubstr(fmt::format("the {} differs: A in the base, B now", key)));
  }
}

TEST_F(Commands, ANameCannotCommandARunnerOrReverseALine) {
  const std::string reverse{'\xE2', '\x80', '\xAE'};
  const std::string out =
      compare({row("a", 1)}, {row("a", 2, {{"label", "::error::x ###[group]" + reverse + "é"}})}).out;
  EXPECT_THAT(out, HasSubstr("    \\::error::x ## #[group] é\n"));
}

TEST_F(Commands, AnOutputMayNotBeAnInput) {
  const std::string text = run_text({row("a", 1)});
  const std::string file = scratch.write("runs/a.json", text);
  for (const Words& words : {Words{"compare", file, file, "--suspects", file},
                             Words{"compare", scratch.path("runs"), "-", "--suspects", file},
                             Words{"report", scratch.path("runs"), "-o", file}})
    EXPECT_THAT(warpmark(words, text).err, HasSubstr("would overwrite this input"));
  EXPECT_EQ(test::read_file(file), text);
}

TEST_F(Commands, RunningOutOfMemoryIsSaidInWords) {
  const std::string large = scratch.write("large.json", "{");
  std::filesystem::resize_file(large, std::size_t{400} << 20U);
  const Finished run =
      test::run_program({"sh", "-c", R"(ulimit -v 200000; exec "$0" rank "$1")", test::program("warpmark"), large});
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.err, HasSubstr("out of memory"));
}

TEST(Names, OtherSuitesNamesGiveJobsToo) {
  const auto role = [](const std::string& name) {
    const Role found = role_of(parse_name(name), {});
    return found.job + " " + found.variant;
  };
  EXPECT_EQ(role("BM_sort_radix/1024/repeats:3/real_time"), "BM_sort*/1024 BM_sort_radix");
  EXPECT_EQ(role("BM_push<std::map<a/b>>/8/threads:2"), "BM_push*/8/threads:2 BM_push<std::map<a/b>>");
  EXPECT_EQ(role("Fixture/std::sort/64"), "Fixture/64 std::sort");
}

}  // namespace
}  // namespace warpmark::tools
