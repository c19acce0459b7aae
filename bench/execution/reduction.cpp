#include "kernels/execution/reduction.hpp"

#include <warpmark/warpmark.hpp>

namespace warpmark::reduction {
namespace {

template <typename T, Method How>
void summing(Row& row, std::size_t bytes, int packs) {
  // Small whole numbers around zero: every partial sum is exact, so the result must be too, in any order.
  const RandomBuffer<T> in(bytes / sizeof(T), {.low = -50, .high = 51, .whole = true});
  DeviceBuffer<T> sum(1);
  DeviceBuffer<char> scratch(0);
  const auto expected = [&](std::size_t) {
    double total = 0;
    for (std::size_t i = 0; i < in.size(); ++i) total += in[i];
    return total;
  };
  row.measure({.work = Work::moving(bytes),
               .bound = Bound::kDramRead,
               .run = [&](cudaStream_t stream) { reduce(How, packs, in.view(), sum.data(), scratch, stream); },
               .check = [&] { return matches(sum, expected); }});
}

template <typename T>
void add_rows(Rows& rows) {
  const auto size = byte_sizes("size", {kGiB});
  const Axis packs("packs", {1, 4, 16});
  rows.add<T>(
      "GlobalAtomics", [](Row& row, std::size_t bytes) { summing<T, Method::kGlobalAtomics>(row, bytes, 1); }, size);
  rows.add<T>("SharedTree", summing<T, Method::kSharedTree>, size, packs);
  rows.add<T>("WarpShuffle", summing<T, Method::kWarpShuffle>, size, packs);
  rows.add<T>(
      "Cub", [](Row& row, std::size_t bytes) { summing<T, Method::kCub>(row, bytes, 1); }, size);
}

const Family kFamily(
    {.name = "Reduction",
     .group = "Execution",
     .explanation =
         "Sums an array by atomics, by a tree in shared memory, by warp shuffles and by CUB. Once each thread "
         "adds up several loads by itself, how the block combines them no longer matters.",
     .tuning_axes = {"packs"},
     .claims = {{.taught = "Warp shuffles beat a tree in shared memory.",
                 .row = "Reduction<float>/SharedTree/size:1GiB/packs:1",
                 .over = "Reduction<float>/WarpShuffle/size:1GiB/packs:1",
                 .low = 1.05}}},
    [](Rows& rows) {
      add_rows<float>(rows);
      add_rows<double>(rows);
    });

}  // namespace
}  // namespace warpmark::reduction
