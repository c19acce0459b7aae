#include "kernels/execution/divergence.hpp"

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::divergence {
namespace {

template <typename T, Split How, Branch Kind = Branch::kLong>
struct Divergence : GpuFixture {
  void branches(benchmark::State& state, int count) {
    const Paths paths{count, How};
    const RandomBuffer<T> in(8 * resident_threads(), {.high = 100, .whole = true});
    DeviceBuffer<T> out(in.size());
    const auto step = [&](std::size_t i) { return Kind == Branch::kShort ? 1.5 : paths.of(i) + 1; };
    measure(state, {.work = Work::computing(2 * kSteps * out.size()),
                    .bound = kFmaBound<T>,
                    .run = [&](cudaStream_t stream) { take_paths(Kind, paths, in.data(), out.view(), stream); },
                    .check = [&] { return matches(out, [&](std::size_t i) { return in[i] + kSteps * step(i); }); }});
  }
};

const Family kFamily(
    {.name = "Divergence",
     .group = "Execution",
     .explanation = "Sends threads down 1 to 32 paths of equal length, split by lane or by warp. A warp runs each path "
                    "that any of its lanes takes, so with long paths only the split by lane costs time.",
     .claims = {{.taught = "Paths within a warp run one after another.",
                 .row = "Divergence<float>/ByLane/paths:32",
                 .over = "Divergence<float>/ByLane/paths:1",
                 .low = 24,
                 .source = source::kRomanenko},
                {.taught = "Warps can take different paths at no cost.",
                 .row = "Divergence<float>/ByWarp/paths:32",
                 .over = "Divergence<float>/ByWarp/paths:1",
                 .high = 1.25,
                 .source = source::kOurs},
                {.taught = "Avoid branches within a warp by working things out beforehand.",
                 .row = "Divergence<float>/ByLane/paths:32",
                 .over = "Divergence<float>/Table/paths:32",
                 .low = 8,
                 .source = source::kRomanenko}},
     .order = 330,
     .counter = "active_lanes",
     .code = code_in("kernels/execution/divergence.cu",
                     {{"Slow: the lanes of a warp take different cases", {"split_by_lane", "take_path"}},
                      {"Fast: they all take the same one", {"split_by_warp"}}})},
    [](Rows& rows) {
      const AxisLimits most{.high = kMostPaths};
      const Axis paths("paths", {1, 2, 4, 8, 16, 32}, most);
      const Axis two("paths", {2}, {.low = 2, .high = 2});
      const FixedAxis arms{"arms", "short"};
      rows.add("ByLane", &Divergence<float, Split::kByLane>::branches, paths);
      rows.add("ByWarp", &Divergence<float, Split::kByWarp>::branches, paths);
      rows.add("Table", &Divergence<float, Split::kByLane, Branch::kTable>::branches, Axis("paths", {32}, most));
      rows.add("ByLane", &Divergence<float, Split::kByLane, Branch::kShort>::branches, arms, two);
      rows.add("ByWarp", &Divergence<float, Split::kByWarp, Branch::kShort>::branches, arms, two);
      rows.add("ByLane", &Divergence<double, Split::kByLane>::branches, Axis("paths", {1, 8}, most));
      rows.add("ByWarp", &Divergence<double, Split::kByWarp>::branches, Axis("paths", {1, 8}, most));
    });

}  // namespace
}  // namespace warpmark::divergence
