#include <gmock/gmock.h>

#include <warpmark/detail/team.hpp>
#include <warpmark/family.hpp>

#include "bench/harness/gbench/library.hpp"
#include "tests/helpers/bench_run.hpp"

namespace warpmark::test {
namespace {

double last_value = 0;

struct Seeing : GpuFixture {
  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): a row is a method.
  void see(benchmark::State& /*state*/, double value) { last_value = value; }
};

using testing::ElementsAre;
using testing::HasSubstr;

/// Each row's name, and then the value that its body gets or why it gets none.
template <typename Values>
Words outcomes(const Values& axis, const detail::AxisTexts& given = {}) {
  Rows rows("F", {}, nullptr, given);
  rows.add("V", &Seeing::see, axis);
  Words texts;
  for (const detail::RowSpec& row : rows.specs()) {
    if (row.why_not.empty()) library::with_state(row.body);
    texts.push_back(concat(row.name.substr(4), " ", row.why_not.empty() ? concat(last_value) : row.why_not));
  }
  return texts;
}

TEST(Axis, TakesNumbersAndSizesAndNamesThemOneWay) {
  EXPECT_THAT(outcomes(Axis("n", {1}), {{"n", {"-3", "2KiB", "1e3"}}}),
              ElementsAre("n:-3 -3", "n:2048 2048", "n:1000 1000"));
  EXPECT_THAT(outcomes(byte_sizes("s", {kGiB}), {{"s", {"4096", "0.5MiB"}}}),
              ElementsAre("s:4KiB 4096", "s:512KiB 524288"));
  EXPECT_THAT(outcomes(Axis("p", {0.5}), {{"p", {"0.25"}}}), ElementsAre("p:0.25 0.25"));
}

TEST(Axis, AValueThatTheTypeOrTheLimitsRuleOutIsNeverPassedOn) {
  for (const char* text : {"-1", "1.5", "4GiB", "many", "nan", "inf", "1e999", "MiB"}) {
    EXPECT_THAT(outcomes(Axis<unsigned>("n", {1}), {{"n", {text}}}),
                ElementsAre(HasSubstr("n takes a whole number from 0 to 4294967295")));
  }
  EXPECT_THAT(outcomes(Axis("n", {1}, {.high = 8, .power_of_two = true}), {{"n", {"6", "8"}}}),
              ElementsAre("n:6 n takes a power of two from 1 to 8 here", "n:8 8"));
  EXPECT_THAT(outcomes(Choice<std::size_t>("n", {{"few", 2}}), {{"n", {"3"}}}),
              ElementsAre("n:3 no n:3 is compiled in here"));
}

TEST(Axis, EachNumberHasANameOfItsOwn) {
  EXPECT_THAT(outcomes(Axis<std::int8_t>("n", {65, -5})), ElementsAre("n:65 65", "n:-5 -5"));
  EXPECT_THAT(outcomes(Axis<std::uint8_t>("n", {1}), {{"n", {"7"}}}), ElementsAre("n:7 7"));
  EXPECT_THAT(outcomes(Axis("p", {0.5}), {{"p", {"0.1234567", "0.1234568"}}}),
              ElementsAre(HasSubstr("p:0.1234567 "), HasSubstr("p:0.1234568 ")));
  EXPECT_THAT(outcomes(Axis<long>("n", {1}), {{"n", {"9007199254740993"}}}), ElementsAre(HasSubstr("n takes")));
}

TEST(Axis, AValueThatTheMethodWouldGetAsAnotherIsNeverPassedOn) {
  struct Narrow : GpuFixture {
    void see(benchmark::State& /*state*/, int /*bytes*/, const unsigned& /*count*/) const {}
  };
  const auto runs = [](const std::string& size, const std::string& count) {
    Rows rows("F", {}, nullptr, {{"size", {size}}, {"count", {count}}});
    rows.add("V", &Narrow::see, FixedAxis{"op", "sum"}, byte_sizes("size", {kKiB}), Axis("count", {1.0}));
    return rows.specs().at(0).why_not.empty();
  };
  EXPECT_TRUE(runs("1GiB", "4294967295"));
  EXPECT_FALSE(runs("2GiB", "1"));
  for (const char* count : {"-1", "1.5", "4GiB"}) EXPECT_FALSE(runs("1KiB", count)) << count;
}

TEST(Axis, CanBeTemplateArguments) {
  const auto tiles = template_axis<8, 16>("tile", [](auto tile) { return std::array<int, tile * tile>().size(); });
  EXPECT_THAT(outcomes(tiles), ElementsAre("tile:8 64", "tile:16 256"));
  EXPECT_THAT(outcomes(tiles, {{"tile", {"16", "32"}}}),
              ElementsAre("tile:16 256", "tile:32 no tile:32 is compiled in here"));
  EXPECT_THAT(
      outcomes(template_axis<float, double>("sum", []<typename T>(std::type_identity<T>) { return sizeof(T); })),
      ElementsAre("sum:float 4", "sum:double 8"));
  EXPECT_THAT(outcomes(template_axis<std::uint8_t{65}>("bits", [](auto bits) { return +bits; })),
              ElementsAre("bits:65 65"));
}

TEST(Axis, NoAxisOfTheSuiteTakesAnAbsurdValue) {
  Team alone;
  const detail::FlagValues flags{{"managed_memory", ""}};
  for (const Family* family : Family::all()) {
    detail::AxisTexts absurd;
    for (const detail::RowSpec& row : family->rows(flags, alone)) {
      for (const FixedAxis& axis : row.axes) absurd[axis.name] = {"-1", "1000000001"};
    }
    for (const auto& axis : absurd) {
      for (const detail::RowSpec& row : family->rows(flags, alone, {axis})) {
        EXPECT_TRUE(row.undeclared_values == 0 || !row.why_not.empty()) << row.name;
      }
    }
  }
}

TEST(Axis, TheFlagChangesRowsWithoutARebuild) {
  const BenchRun run =
      run_bench("bench", {"--benchmark_filter=^VectorAdd.*Cpu", "--axis", "size=4096,6", "--axis=size=4KiB"}, kNoGpu);
  EXPECT_EQ(run.exit_code, 0) << run.err;
  EXPECT_EQ(run.rows().size(), 2);
  const std::string row = "VectorAdd<float>/Cpu/size:4KiB";
  EXPECT_NEAR(run.value(row, "flops_per_second") * run.value(row, "real_time") * 1e-6, 1024, 1e-6);
  EXPECT_THAT(run.row("VectorAdd<float>/Cpu/size:6").value("skip_message", ""), HasSubstr("a multiple of 4"));
}

TEST(Axis, ChoosesAmongLabelsAndKeepsTheRowThatHasOne) {
  const BenchRun run = run_bench("bench", {"--benchmark_filter=^Himeno<float>/CpuSerial", "--axis=size=S"}, kNoGpu);
  ASSERT_EQ(run.rows().size(), 1);
  EXPECT_NEAR(run.value("Himeno<float>/CpuSerial/size:S", "gosa"), 3.296538e-03, 1e-5);
}

template <int Tile, int Items>
struct Compiled {
  static_assert(Tile * Items <= 512, "the filter has let an invalid point through");
  static constexpr int kElements = Tile * Items;
};

struct Tunable : GpuFixture {
  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): a row is a method.
  void point(benchmark::State& /*state*/, std::size_t bytes, int n) { last_value = static_cast<double>(bytes + n); }
};

TEST(TemplateAxes, CombineWithoutThePointsThatTheirFilterLeavesOut) {
  const auto pick = []<typename T>(auto tile, auto items, std::type_identity<T>) {
    if constexpr (tile * items <= 512) return Compiled<tile, items>::kElements * sizeof(T);
  };
  const auto axes = template_axes<std::size_t>(pick, template_values<128, 256>("tile"), template_values<2, 4>("items"),
                                               template_types<double>("sum"));
  EXPECT_THAT(outcomes(axes), ElementsAre("tile:128/items:2/sum:double 2048", "tile:128/items:4/sum:double 4096",
                                          "tile:256/items:2/sum:double 4096"));
  const auto names = [&](const detail::AxisTexts& given) {
    Rows rows("F", {}, nullptr, given);
    rows.add("V", &Tunable::point, axes, Axis("n", {7}));
    std::vector<std::string> all;
    for (const detail::RowSpec& row : rows.specs()) all.push_back(row.name + (row.why_not.empty() ? "" : " skipped"));
    return all;
  };
  EXPECT_THAT(names({}),
              testing::ElementsAre("F/V/tile:128/items:2/sum:double/n:7", "F/V/tile:128/items:4/sum:double/n:7",
                                   "F/V/tile:256/items:2/sum:double/n:7"));
  EXPECT_THAT(names({{"tile", {"256"}}}), testing::ElementsAre("F/V/tile:256/items:2/sum:double/n:7"));
  EXPECT_THAT(names({{"tile", {"64"}}, {"items", {"2"}}}),
              testing::ElementsAre("F/V/tile:64/items:2/sum:double/n:7 skipped"));
  EXPECT_THAT(names({{"tile", {"256"}}, {"items", {"4"}}, {"sum", {"double"}}}),
              testing::ElementsAre(testing::EndsWith("skipped")));
}

TEST(Axis, ThoseWithoutAnArgumentOrANameKeepTheOthersInPlace) {
  Rows rows("F", {});
  rows.add("V", &Tunable::point, FixedAxis{"op", "sum"}, unnamed<std::size_t>(100), detail::AllRanks{2},
           Axis("n", {3, 4}));
  ASSERT_EQ(rows.specs().size(), 2);
  EXPECT_EQ(rows.specs()[1].name, "F/V/op:sum/ranks:2/n:4");
  EXPECT_TRUE(rows.specs()[1].on_all_ranks);
  library::with_state(rows.specs()[1].body);
  EXPECT_EQ(last_value, 104);
}

}  // namespace
}  // namespace warpmark::test
