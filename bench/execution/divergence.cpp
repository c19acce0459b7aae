#include "kernels/execution/divergence.hpp"

#include <warpmark/warpmark.hpp>

namespace warpmark::divergence {
namespace {

template <Branch Kind, Split How>
void branches(Row& row, int count) {
  const Paths paths{count, How};
  const RandomBuffer<float> in(8 * resident_threads(), {.high = 100, .whole = true});
  DeviceBuffer<float> out(in.size());
  const auto expected = [&](std::size_t i) {
    return in[i] + kSteps * (Kind == Branch::kShort ? 1.5 : paths.of(i) + 1);
  };
  row.measure({.work = Work::computing(2 * kSteps * out.size()),
               .bound = Bound::kFmaFloat,
               .run = [&](cudaStream_t stream) { take_paths(Kind, paths, in.data(), out.view(), stream); },
               .check = [&] { return matches(out, expected); }});
}

void add_rows(Rows& rows) {
  const Axis paths("paths", {1, 2, 4, 8, 16, 32});
  rows.add<float>("ByLane", branches<Branch::kLong, Split::kByLane>, paths);
  rows.add<float>("ByWarp", branches<Branch::kLong, Split::kByWarp>, paths);
  rows.add<float>("Table", branches<Branch::kTable, Split::kByLane>, Axis("paths", {32}));
  rows.add<float>("ByLane/arms:short", branches<Branch::kShort, Split::kByLane>, Axis("paths", {2}));
  rows.add<float>("ByWarp/arms:short", branches<Branch::kShort, Split::kByWarp>, Axis("paths", {2}));
}

const Family kFamily(
    {.name = "Divergence",
     .group = "Execution",
     .explanation = "Sends threads down 1 to 32 paths of equal length, split by lane or by warp. A warp runs each path "
                    "that any of its lanes takes, so only the split by lane costs time.",
     .claims = {{.taught = "Paths within a warp run one after another.",
                 .row = "Divergence<float>/ByLane/paths:32",
                 .over = "Divergence<float>/ByLane/paths:1",
                 .low = 24},
                {.taught = "Warps can take different paths at no cost.",
                 .row = "Divergence<float>/ByWarp/paths:32",
                 .over = "Divergence<float>/ByWarp/paths:1",
                 .high = 1.25}}},
    add_rows);

}  // namespace
}  // namespace warpmark::divergence
