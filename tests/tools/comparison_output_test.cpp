// How a comparison is printed.
#include "tools/print/comparison_output.hpp"

#include "tests/tools/commands.hpp"

namespace warpmark::tools {
namespace {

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

TEST_F(Commands, AFilteredRunAgainstAFullBaseSaysWhatToPass) {
  Rows base;
  for (int n = 0; n < 40; ++n) base.push_back(row(std::to_string(n), 1));
  const Finished run = compare(base, {base[0]});
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(test::lines_of(run.out),
              testing::ElementsAre(testing::ContainsRegex("lacks 39 rows.*same --filter.*No regression: 1 same")));
}

TEST_F(Commands, ANameCannotCommandARunnerOrReverseALine) {
  const std::string reverse{'\xE2', '\x80', '\xAE'};
  const std::string out =
      compare({row("a", 1)}, {row("a", 2, {{"label", "::error::x ###[group]" + reverse + "é"}})}).out;
  EXPECT_THAT(out, HasSubstr("    \\::error::x ## #[group] é\n"));
}

}  // namespace
}  // namespace warpmark::tools
