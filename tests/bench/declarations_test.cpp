// What every family of the suite declares.
#include <gmock/gmock.h>

#include <set>

#include <warpmark/family.hpp>

#include "kernels/ranks/team.hpp"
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
  for (const Family* family : Family::all()) {
    const std::set<std::string> names = row_names(*family);
    EXPECT_FALSE(family->about().claims.empty()) << family->about().name;
    for (const Claim& claim : family->about().claims) {
      EXPECT_TRUE(names.contains(claim.row)) << claim.row;
      EXPECT_TRUE(claim.over.empty() || names.contains(claim.over)) << claim.over;
      EXPECT_LT(claim.low, claim.high) << claim.taught;
      EXPECT_TRUE(claim.low > 0 || std::isfinite(claim.high)) << "nothing could refute: " << claim.taught;
    }
  }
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
