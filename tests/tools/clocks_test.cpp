// Which of a row's two times each command goes by, and how `rank` and the report name a tuning run's winners.
#include "tests/tools/commands.hpp"

namespace warpmark::tools {
namespace {

/// A row on the card that moves 1,000 bytes, with 2.5 us of launch in its `real_time`.
json on_card(const std::string& name, double kernel_us, bool is_traced = true, const json& more = json::object()) {
  json fields = row(name, kernel_us + 2.5,
                    {{"time_unit", "us"},
                     {"depends_on", "device"},
                     {"noise_pct", 0.1},
                     {"samples", 100},
                     {"bytes_per_second", 1e9 / (kernel_us + (is_traced ? 0 : 2.5))}});
  if (is_traced) fields["kernel_time"] = kernel_us;
  fields.update(more);
  return fields;
}

class Clocks : public Commands {
 protected:
  json compared(const Rows& base, const Rows& now, const std::string& metric = "") {
    test::Words words{"compare", scratch.write("a.json", run_text(base)), scratch.write("b.json", run_text(now)),
                      "--format=json"};
    if (!metric.empty()) words.push_back("--metric=" + metric);
    return json::parse(warpmark(words).out);
  }
  static json ranked(const Rows& rows, const std::string& flag = "--filter=.") {
    return json::parse(warpmark({"rank", "-", "--format=json", flag}, run_text(rows, tuned())).out);
  }
  static json tuned(const json& claims = json::array()) {
    return {{"warpmark_format", 1},
            {"families", {{{"name", "F"}, {"tuning_axes", {"tile", "items"}}, {"claims", claims}}}}};
  }
};

TEST_F(Clocks, CompareGoesByKernelTimesWhereBothSidesHaveThem) {
  const json both = compared({on_card("a", 1)}, {on_card("a", 2)});
  EXPECT_EQ(both.at("metric"), "kernel_time");
  EXPECT_NEAR(both.at("rows")[0].at("ratio"), 2, 1e-9);
  EXPECT_NEAR(both.at("rows")[0].at("new"), 2e-6, 1e-15);
  EXPECT_NEAR(compared({on_card("a", 1)}, {on_card("a", 2)}, "real_time").at("rows")[0].at("ratio"), 4.5 / 3.5, 1e-9);
}

TEST_F(Clocks, AShortKernelsOwnTimeIsSteadierThanItsEvents) {
  const auto verdict = [&](double kernel_us, const std::string& metric) {
    return compared({on_card("a", 20)}, {on_card("a", kernel_us)}, metric).at("rows")[0].at("verdict");
  };
  EXPECT_EQ(verdict(21.4, ""), "slower");
  EXPECT_NE(verdict(21.6, "real_time"), "slower");
  EXPECT_EQ(verdict(20.2, ""), "same");
}

TEST_F(Clocks, AnUntracedSideMakesBothGoByEventsInTimesAndRatesAndThatIsSaid) {
  for (const char* metric : {"", "bytes_per_second"}) {
    const json mixed = compared({on_card("a", 1, false), on_card("b", 1)}, {on_card("a", 1), on_card("b", 1)}, metric);
    for (const json& each : mixed.at("rows")) EXPECT_NEAR(each.at("ratio"), 1, 1e-9);
    EXPECT_THAT(mixed.at("warnings").dump(), HasSubstr("1 row goes by real_time"));
  }
}

TEST_F(Clocks, AnotherProgramsCounterOfThatNameIsNoClock) {
  const json result = compared({row("a", 5, {{"kernel_time", 1}})}, {row("a", 5, {{"kernel_time", 9}})});
  EXPECT_EQ(result.at("metric"), "real_time");
  EXPECT_EQ(result.at("rows")[0].at("ratio"), 1);
}

TEST_F(Clocks, AHistoryKeepsKernelTimesAndShowsNoStepWhereTheyBegin) {
  const auto record = [&](const std::string& history, int commit, bool is_traced) {
    const std::string run = scratch.write(
        "run.json", run_text({on_card("a", 1, is_traced)}, {{"date", fmt::format("2026-01-{:02}T00:00:00", commit)}}));
    warpmark({"record", run, "--history", scratch.path(history), "--commit", std::to_string(commit)});
  };
  for (int commit = 1; commit <= 12; ++commit) record("mixed", commit, commit > 6);
  for (int commit = 1; commit <= 3; ++commit) record("traced", commit, true);
  const auto followed = [&](const char* history) {
    return json::parse(warpmark({"history", scratch.path(history), "--format=json"}).out);
  };
  EXPECT_TRUE(followed("mixed").at("changes").empty());
  EXPECT_EQ(followed("mixed").at("trends")[0].at("clock"), "real_time");
  EXPECT_EQ(followed("mixed").at("trends")[0].at("runs"), 12);
  EXPECT_EQ(followed("mixed").at("trends")[1].at("runs"), 6);
  EXPECT_NEAR(followed("traced").at("trends")[0].at("last"), 1e-6, 1e-12);
  EXPECT_EQ(warpmark({"compare", scratch.path("traced"), "-"}, run_text({on_card("a", 1.5)})).exit_code, 1);
}

TEST_F(Clocks, AnOldRunInAHistoryDoesNotHideAStepInTheKernelTime) {
  for (int commit = 1; commit <= 20; ++commit) {
    const json context{{"date", fmt::format("2026-01-{:02}T00:00:00", commit)}};
    const std::string run = run_text({on_card("a", commit > 14 ? 0.115 : 0.1, commit > 1)}, context);
    warpmark({"record", scratch.write("run.json", run), "--history", scratch.path("history"), "--commit",
              std::to_string(commit)});
  }
  const json changes = json::parse(warpmark({"history", scratch.path("history"), "--format=json"}).out).at("changes");
  ASSERT_EQ(changes.size(), 1);
  EXPECT_EQ(changes[0].at("clock"), "kernel_time");
  EXPECT_EQ(changes[0].at("commit"), "15");
  EXPECT_NEAR(changes[0].at("ratio"), 1.15, 1e-6);
}

TEST_F(Clocks, AHistoryOfAnOlderReleaseGoesByKernelTimesAfterFiveCommitsWithThem) {
  for (int commit = 1; commit <= 8; ++commit) {
    const json context{{"date", fmt::format("2026-01-{:02}T00:00:00", commit)}};
    warpmark({"record", scratch.write("run.json", run_text({on_card("a", 1, commit > 3)}, context)), "--history",
              scratch.path("history"), "--commit", std::to_string(commit)});
    const Finished compared = warpmark({"compare", scratch.path("history"), "-", "--format=json", "--commit=new"},
                                       run_text({on_card("a", 2)}));
    EXPECT_NEAR(json::parse(compared.out).at("rows")[0].at("ratio"), commit < 8 ? 4.5 / 3.5 : 2, 1e-9) << commit;
  }
}

TEST_F(Clocks, AHistoryWhoseRunsNameNoCommitGoesByKernelTimesAfterFiveRunsWithThem) {
  for (int day = 1; day <= 8; ++day) {
    const json context{{"date", fmt::format("2026-01-{:02}T00:00:00", day)}, {"commit", "unknown"}};
    warpmark({"record", scratch.write("run.json", run_text({on_card("a", 1, day > 3)}, context)), "--history",
              scratch.path("history")});
    const Finished compared =
        warpmark({"compare", scratch.path("history"), "-", "--format=json"}, run_text({on_card("a", 2)}));
    EXPECT_NEAR(json::parse(compared.out).at("rows")[0].at("ratio"), day < 8 ? 4.5 / 3.5 : 2, 1e-9) << day;
  }
}

TEST_F(Clocks, RanksAndClaimsGoByKernelTimesUnlessARivalHasOnlyEvents) {
  const json claims{{{"taught", "Twice."}, {"row", "F/Slow"}, {"over", "F/Fast"}, {"low", 2}}};
  for (const bool is_traced : {true, false}) {
    const Rows rows{on_card("F/Slow", 4, is_traced), on_card("F/Fast", 1)};
    const double gain = is_traced ? 4 : 6.5 / 3.5;
    EXPECT_NEAR(ranked(rows).at("rows")[0].at("speedup"), gain, 1e-9);
    EXPECT_EQ(ranked(rows).at("notes").size(), is_traced ? 0 : 1);
    const json claim =
        json::parse(warpmark({"claims", "-", "--format=json"}, run_text(rows, tuned(claims))).out).at("rows")[0];
    EXPECT_NEAR(claim.at("value"), gain, 1e-9);
    EXPECT_EQ(claim.at("caveat").get<std::string>().empty(), is_traced);
  }
  const json with_cpu = ranked({on_card("F/Cpu", 97.5, false, {{"depends_on", "host"}}), on_card("F/Fast", 1)});
  EXPECT_NEAR(with_cpu.at("rows")[0].at("speedup"), 100, 1e-9);
  EXPECT_THAT(with_cpu.at("notes").dump(), HasSubstr("the host's clock"));
}

TEST_F(Clocks, EachJobHasOneWinnerWithItsTiesAndItsAxes) {
  const Rows rows{on_card("F/A/n:8/tile:1", 10), on_card("F/A/n:8/tile:2", 10.01), on_card("F/B/n:8/tile:2", 20),
                  on_card("F/A/n:9/tile:1", 30), on_card("F/B/n:9/items:4", 20)};
  const json best = ranked(rows, "--best").at("rows");
  ASSERT_EQ(best.size(), 2);
  EXPECT_EQ(best[0].at("axes"), json({{"n", "8"}, {"tile", "1"}}));
  EXPECT_EQ(best[0].at("ties"), json::array({"A/tile:2"}));
  EXPECT_EQ(best[1].at("variant_name"), "B");
  EXPECT_THAT(test::lines_of(warpmark({"rank", "-", "--best", "--format=csv"}, run_text(rows, tuned())).out),
              testing::ElementsAre(testing::EndsWith(R"("axes.n","axes.tile","axes.items")"),
                                   testing::EndsWith(R"("A","8","1",)"), testing::EndsWith(R"("B","9",,"4")")));
}

TEST_F(Clocks, NoRowWithADoubtIsAWinner) {
  const json warned{{"warning", "faster than the DRAM"}};
  const json unwatched{{"unchecked", "its runs after the first"}};
  const auto winners = [&](const json& of_fast, const json& of_slow) {
    std::string names;
    const json best = ranked({on_card("F/Fast", 1, true, of_fast), on_card("F/Slow", 2, true, of_slow)}, "--best");
    for (const json& each : best.at("rows")) names += each.at("variant").get<std::string>();
    return names;
  };
  EXPECT_EQ(winners(warned, json::object()), "Slow");
  EXPECT_EQ(winners(unwatched, json::object()), "Slow");
  EXPECT_EQ(winners(unwatched, unwatched), "Fast");
  EXPECT_EQ(winners(warned, warned), "");
}

TEST_F(Clocks, AVariantThatHasFailedAnywhereWinsNowhere) {
  const Rows rows{on_card("F/A/n:8/tile:1", 1), on_card("F/A/n:8/tile:2", 2)};
  const auto winner = [&](const std::string& failed) {
    const std::string other = scratch.write("other.json", run_text({row(failed, 0, broken)}));
    const json best =
        json::parse(warpmark({"rank", "-", other, "--best", "--format=json"}, run_text(rows, tuned())).out);
    return best.at("rows")[0].at("axes").at("tile");
  };
  EXPECT_EQ(winner("F/A/n:8/tile:1"), "2");
  EXPECT_EQ(winner("F/A/n:9/tile:1"), "2");
  EXPECT_EQ(winner("F/A/n:9/tile:3"), "1");
}

TEST_F(Clocks, TheOrderOfNamedAxesDoesNotMakeAnotherJob) {
  EXPECT_EQ(ranked({on_card("F/A/m:1/n:2", 2), on_card("F/B/n:2/m:1", 1)}).at("rows").size(), 2);
  const json apart = ranked({on_card("F/A/1/2", 2), on_card("F/B/1/2", 2), on_card("F/C/2/1", 1)});
  EXPECT_THAT(apart.at("notes").dump(), HasSubstr("1 row, such as F/C/2/1"));
}

TEST_F(Clocks, ADispatchTableIsMadeOnlyOfAWholeAndRightRun) {
  const auto table = [&](const Rows& more, bool interrupted = false) {
    Rows rows{on_card("F/Online/rows:4/columns:64/tile:1", 2),
              on_card("F/OneRead/rows:4/columns:64/tile:2/items:8", 1)};
    rows.insert(rows.end(), more.begin(), more.end());
    json context = tuned();
    if (interrupted) context["interrupted"] = true;
    return test::run_program({"python3", WARPMARK_SOURCE_FOLDER "/docs/softmax/dispatch_table.py"}, {},
                             warpmark({"rank", "-", "--best", "--format=json"}, run_text(rows, context)).out);
  };
  EXPECT_EQ(table({}).out, "{64, one_read<2, 8>, 2},\n");
  EXPECT_THAT(table({}, true).err, HasSubstr("failures or warnings"));
  EXPECT_THAT(table({row("F/Online/rows:4/columns:128/tile:1", 0, broken)}).err, HasSubstr("failures or warnings"));
  EXPECT_THAT(
      table({on_card("F/Online/rows:9/columns:64/tile:1", 2), on_card("F/Online/rows:9/columns:64/tile:2", 3)}).err,
      HasSubstr("one number of rows"));
}

TEST_F(Clocks, AReportShowsFailuresAndTheWinnersOfAllItsRuns) {
  const Rows rows{on_card("F/A/tile:1", 2), on_card("F/A/tile:2", 3), row("F/A/tile:3", 0, broken)};
  const std::string other = scratch.write("other.json", run_text({on_card("F/Triton", 1)}));
  warpmark({"report", "-", other, "-o", scratch.path("page.html")}, run_text(rows, tuned()));
  const std::string page = test::read_file(scratch.path("page.html"));
  EXPECT_THAT(page.substr(0, page.find("<figure")), testing::ContainsRegex("1 row failed.*boom.*The winner.*Triton"));
}

TEST_F(Clocks, ATuningReportOpensWithTheWinnersAndHasAChartForEachJobInTheRateOfItsBound) {
  Rows rows;
  for (const int size : {1, 2, 3}) {
    for (const int tile : {1, 2, 3})
      rows.push_back(on_card(fmt::format("F/A/n:{}/tile:{}", size, tile), size + tile, true,
                             {{"bound", "dram_copy"}, {"flops_per_second", 1e12}}));
  }
  ASSERT_EQ(warpmark({"report", "-", "-o", scratch.path("page.html")}, run_text(rows, tuned())).exit_code, 0);
  const std::string page = test::read_file(scratch.path("page.html"));
  EXPECT_LT(page.find("The winner of each job"), page.find("<figure"));
  EXPECT_EQ(test::occurrences(page, "<figure"), 3);
  EXPECT_EQ(test::occurrences(page, ", by tile <small>bandwidth"), 3);
}

}  // namespace
}  // namespace warpmark::tools
