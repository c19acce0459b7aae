// The verdicts and warnings of `compare`, and the flags that move them.
#include "tests/tools/commands.hpp"

namespace warpmark::tools {
namespace {

TEST_F(Commands, EachVerdictHasItsPlaceWorstFirst) {
  const Finished run = compare({row("same", 10), row("up", 10), row("upper", 10), row("down", 10), row("breaks", 10),
                                row("gone", 10), row("skips", 10), row("was", 0, broken), row("never", 0, skipped)},
                               {row("same", 0.0102, {{"time_unit", "us"}}), row("up", 11), row("upper", 20),
                                row("down", 5), row("breaks", 0, broken), row("skips", 0, skipped),
                                row("was", 0, broken), row("added", 1), row("never", 0, skipped)},
                               {"--format", "json"});
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_EQ(column(run, "name"), "breaks was gone skips upper up down added same ");
  EXPECT_EQ(column(run, "verdict"), "failed failed missing missing slower slower faster new same ");
  EXPECT_EQ(column(run, "fails_gate"), "true true true true true true false false false ");
  EXPECT_THAT(run.out, HasSubstr("1 row skipped on both sides"));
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
  EXPECT_EQ(verdict(100, 7, on("link")) + verdict(100, 0.1, on("host")), "unsure unsure ");
  // Release 1.0 wrote only these.
  EXPECT_EQ(verdict(100, 1.06, {{"clock", "gated_events"}}), "slower ");
  EXPECT_EQ(verdict(100, 1.2, {{"clock", "gated_events"}, {"bound", "host_to_device"}}), "unsure ");
}

TEST_F(Commands, InAVirtualMachineAShortRowOfLaunchesIsAsNoisyAsItsHost) {
  const auto verdict = [&](double microseconds, bool is_virtual) {
    const auto run = [&](double time) {
      return run_text({row("a", time, {{"time_unit", "us"}, {"noise_pct", 0.2}, {"depends_on", "launches"}})},
                      {{"virtual_machine", is_virtual}});
    };
    return column(compare_texts(run(microseconds), run(1.3 * microseconds), {"--format=json"}), "verdict");
  };
  EXPECT_EQ(verdict(50, true) + verdict(50, false) + verdict(500, true), "unsure slower slower ");
}

TEST_F(Commands, AHostRowIsShownSlowerOnlyBySeveralProcessesASide) {
  const auto side = [&](const std::string& name, const std::vector<double>& times) {
    for (const double time : times)
      scratch.write(fmt::format("{}/{}.json", name, time),
                    run_text(repeated({row("a", time, {{"depends_on", "host"}})})));
    return scratch.path(name);
  };
  const std::string old = side("old", {100, 101, 99});
  EXPECT_EQ(warpmark({"compare", old, side("ordinary", {130})}).exit_code, 0);
  EXPECT_EQ(warpmark({"compare", old, side("one", {300})}).exit_code, 3);
  EXPECT_EQ(warpmark({"compare", old, side("three", {300, 301, 299})}).exit_code, 1);
}

TEST_F(Commands, ManyRowsThatAllLookSlowerAreInDoubtAndAFewAreOrdinary) {
  const auto run = [&](int slower, double ratio) {
    Rows base;
    Rows now;
    for (int n = 0; n < 100; ++n) {
      base.push_back(row(std::to_string(n), 100));
      now.push_back(row(std::to_string(n), n < slower ? 100 * ratio : 100));
    }
    return compare_texts(run_text(base), run_text(now));
  };
  EXPECT_EQ(run(3, 1.25).exit_code, 0);
  EXPECT_THAT(run(3, 1.25).out, HasSubstr("100 rows too noisy to judge at the threshold"));
  EXPECT_EQ(run(100, 1.25).exit_code, 3);
  EXPECT_THAT(run(1, 1.6).out, testing::ContainsRegex("warpmark ab.*Undecided, and may be slower: 1 unsure"));
}

TEST_F(Commands, MostSamplesAreNeverOutliers) {
  const auto run = [](const std::vector<double>& times) {
    Rows rows;
    for (const double time : times) rows.push_back(row("a", time));
    return run_text(rows);
  };
  const std::string steady = run({100, 101, 99, 100.5, 99.5});
  EXPECT_EQ(compare_texts(steady, run({100, 300, 301, 299, 302})).exit_code, 1);
  EXPECT_EQ(compare_texts(steady, run({100, 300, 101, 99, 100})).exit_code, 0);
}

TEST_F(Commands, ACountThatNeverVariesIsExact) {
  EXPECT_EQ(compare({row("a", 1, {{"bytes", 100}})}, {row("a", 1, {{"bytes", 108}})}, {"--metric=bytes"}).exit_code, 1);
}

TEST_F(Commands, ThreadedRowsMeanTheSameAcrossTheLibrarysVersions) {
  const auto run = [](const char* version, double time) {
    return run_text(repeated({row("a/threads:4", time)}), {{"library_version", version}});
  };
  const Finished same = compare_texts(run("v1.8.5", 25), run("v1.9.1", 100));
  EXPECT_EQ(same.exit_code, 0);
  EXPECT_THAT(same.out, testing::AllOf(HasSubstr("library_version differs"), HasSubstr("threaded rows changed")));
  EXPECT_EQ(compare_texts(run("v1.9.1", 100), run("v1.8.5", 50)).exit_code, 1);
  EXPECT_EQ(compare_texts(run("v1.9.0", 25), run("v1.9.1", 100)).exit_code, 1);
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

TEST_F(Commands, AnIdleRuleGetsAWarning) {
  const Rows rows{row("a", 1)};
  EXPECT_THAT(compare(rows, rows, {"--threshold=1"}).out,
              testing::AllOf(Not(HasSubstr("WARNING")), HasSubstr("threshold 1%")));
  const std::string out =
      compare(rows, rows, {"--all", "--thresholds", scratch.write("rules", "a 9% # noisy\nz 1%\n")}).out;
  EXPECT_THAT(out, testing::AllOf(HasSubstr("rules:2: this rule matches no row"), HasSubstr("its threshold is 9%"),
                                  Not(HasSubstr("rules:1"))));
}

TEST_F(Commands, ThinEvidenceAndZeroTimesAreNamed) {
  const Finished run = compare_texts(run_text({row("a", 10), row("z", 0)}), run_text({row("a", 11), row("z", 5)}));
  EXPECT_EQ(run.exit_code, 3);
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

}  // namespace
}  // namespace warpmark::tools
