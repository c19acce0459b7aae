// What every family of the suite declares.
#include <gmock/gmock.h>

#include <regex>
#include <set>

#include <warpmark/detail/team.hpp>
#include <warpmark/family.hpp>

#include "bench/teaching.hpp"
#include "results/metric.hpp"
#include "tests/helpers/process.hpp"

namespace warpmark {
namespace {

std::set<std::string> row_names(const Family& family) {
  std::set<std::string> names;
  Team alone;
  for (const auto& row : family.rows({{"managed_memory", ""}}, alone)) names.insert(row.name);
  return names;
}

TEST(Declarations, EveryFamilyExplainsItselfInTwoSentences) {
  ASSERT_FALSE(Family::all().empty());
  for (const Family* family : Family::all()) {
    EXPECT_EQ(test::occurrences(family->about().explanation + " ", ". "), 2) << family->about().name;
    EXPECT_FALSE(family->about().group.empty()) << family->about().name;
  }
}

TEST(Declarations, EveryFamilyMakesClaimsAboutRowsThatExist) {
  const auto on_one_rank = [](const std::string& name) {
    return std::regex_replace(name, std::regex("/ranks:2/"), "/ranks:1/");
  };
  for (const Family* family : Family::all()) {
    const std::set<std::string> names = row_names(*family);
    EXPECT_FALSE(family->about().claims.empty()) << family->about().name;
    for (const Claim& claim : family->about().claims) {
      EXPECT_TRUE(names.contains(on_one_rank(claim.row))) << claim.row;
      EXPECT_TRUE(claim.over.empty() || names.contains(on_one_rank(claim.over))) << claim.over;
      EXPECT_NE(claim.source, "") << claim.taught;
      EXPECT_FALSE(claim.range_is_taught && claim.source == source::kOurs) << claim.taught;
      EXPECT_LT(claim.low, claim.high) << claim.taught;
      EXPECT_TRUE(claim.low > 0 || std::isfinite(claim.high)) << "nothing could refute: " << claim.taught;
    }
  }
}

TEST(Declarations, EveryFamilyHasItsOwnPlaceAndShowsItsCode) {
  std::set<int> places;
  for (const Family* family : Family::all()) {
    const About& about = family->about();
    EXPECT_TRUE(places.insert(about.order).second) << about.name;
    EXPECT_THAT(about.code.excerpts, testing::Not(testing::IsEmpty())) << about.name;
    for (const auto& [title, code] : about.code.excerpts) {
      EXPECT_THAT(code, testing::AllOf(testing::EndsWith("}\n"), testing::Not(testing::StartsWith("\n")))) << title;
      EXPECT_EQ(test::occurrences(code, "\n\n\n"), 0) << "a function is missing from " << title;
      EXPECT_EQ(test::occurrences(code, "{"), test::occurrences(code, "}")) << title;
    }
    const std::set<std::string> its_own{
        "", "blocked_us", "card_still_busy", "cycles", "load_done_pct", "max_error_ulp", "slowest_share_pct"};
    EXPECT_TRUE(Metric(about.counter).source == Metric::Source::kHardware || its_own.contains(about.counter))
        << about.counter;
  }
}

TEST(Excerpts, AreWholeFunctionsWithTheirComments) {
  const std::string source =
      "// About copy( and the file.\nvoid copy(int);\n\nint one() { return 1; }\n// Copies.\ntemplate <typename T>\n"
      "void copy(T) {\n  if (one()) {\n  }\n}\n\nstruct S {\n  void method() {\n#pragma unroll\n    copy(1);\n  "
      "}\n};\n";
  EXPECT_EQ(function_in(source, "one"), "int one() { return 1; }\n");
  EXPECT_EQ(function_in(source, "copy"), "// Copies.\ntemplate <typename T>\nvoid copy(T) {\n  if (one()) {\n  }\n}\n");
  EXPECT_EQ(function_in(source, "method"), "void method() {\n#pragma unroll\n  copy(1);\n}\n");
  EXPECT_EQ(function_in(source, "absent"), "");
  const std::string wrapped = "// Why.\n__global__ void __launch_bounds__(1)\n    kernel(int a) {\n  use(a);\n}\n";
  EXPECT_EQ(function_in("\n" + wrapped + "\nint after() {\n}\n", "kernel"), wrapped);
}

TEST(Declarations, TheMainConceptsRunInTwoTypes) {
  std::set<std::string> names;
  for (const Family* family : Family::all()) names.merge(row_names(*family));
  for (const std::string family : {"Coalescing", "BankConflicts", "Divergence", "Texture", "ConstantBroadcast",
                                   "AsyncStreams", "ZeroCopy", "Himeno"}) {
    EXPECT_THAT(names, testing::Contains(testing::StartsWith(family + "<float>/")));
    EXPECT_THAT(names, testing::Contains(testing::StartsWith(family + "<double>/")));
  }
}

TEST(Declarations, EveryTuningAxisIsAnAxis) {
  for (const Family* family : Family::all()) {
    for (const std::string& axis : family->about().tuning_axes) {
      EXPECT_THAT(row_names(*family), testing::Contains(testing::HasSubstr("/" + axis + ":")));
    }
  }
}

}  // namespace
}  // namespace warpmark
