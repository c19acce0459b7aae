#include "kernels/algorithms/reduction.hpp"

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::reduction {
namespace {

// Small whole numbers around zero: every partial sum is exact, so the result must be too, in any order.
template <typename T>
constexpr Random<T> kTerms{.low = -50, .high = 51, .whole = true};

template <typename T>
std::vector<double> sum_on_host(std::size_t count) {
  double total = 0;
  for (std::size_t i = 0; i < count; ++i) total += kTerms<T>(i);
  return {total};
}

template <typename T, Method How>
struct Reduction : GpuFixture {
  void summing(benchmark::State& state, std::size_t bytes, int packs) {
    const RandomBuffer<T> in(bytes / sizeof(T), kTerms<T>);
    DeviceBuffer<T> sum(1);
    Workspace workspace;
    measure(state, {.work = Work::moving(bytes),
                    .bound = Bound::kDramRead,
                    .run = [&](cudaStream_t stream) { reduce(How, packs, in.view(), sum.data(), workspace, stream); },
                    .check = [&] { return matches(sum, cached_reference(sum_on_host<T>, in.size())); }});
  }

  void summing_blocks(benchmark::State& state) {
    const RandomBuffer<T> in(4 * resident_threads(), kTerms<T>);
    DeviceBuffer<T> totals(in.size() / kBlockThreads);
    const auto expected = [&](std::size_t block) {
      double total = 0;
      for (int n = 0; n < kBlockThreads; ++n) total += kRounds * (in[block * kBlockThreads + n] + (kRounds - 1) / 2.0);
      return total;
    };
    measure(state, {.work = Work::computing(in.size() * kRounds),
                    .run = [&](cudaStream_t stream) { reduce_blocks_often(How, in.data(), totals.view(), stream); },
                    .check = [&] { return matches(totals, expected); }});
  }
};

template <typename T>
void add_rows(Rows& rows) {
  const auto size =
      byte_sizes("size", {kGiB}, {.high = 16 * kGiB, .multiple_of = 16});  // Past that a float sum is not exact.
  const Axis packs("packs", {1, 4, 16}, {.high = 1024});
  rows.add("GlobalAtomics", &Reduction<T, Method::kGlobalAtomics>::summing, size, unnamed(1));
  rows.add("SharedTree", &Reduction<T, Method::kSharedTree>::summing, size, packs);
  rows.add("WarpShuffle", &Reduction<T, Method::kWarpShuffle>::summing, size, packs);
  rows.add("OneLaunch", &Reduction<T, Method::kOneLaunch>::summing, size, Axis("packs", {16, 64}, packs.limits));
  rows.add("Cub", &Reduction<T, Method::kCub>::summing, size, unnamed(1));
  if constexpr (std::is_same_v<T, float>) {
    rows.add("SharedTree", &Reduction<T, Method::kSharedTree>::summing_blocks, FixedAxis{"op", "block_sums"});
    rows.add("WarpShuffle", &Reduction<T, Method::kWarpShuffle>::summing_blocks, FixedAxis{"op", "block_sums"});
  }
}

const Family kFamily(
    {.name = "Reduction",
     .group = "Algorithms",
     .explanation =
         "Sums an array by atomics, by a tree in shared memory, by warp shuffles and by CUB. With several loads a "
         "thread, DRAM hides how a block combines its values, so the block sums are also timed alone.",
     .tuning_axes = {"packs"},
     .claims = {{.taught = "Warp shuffles beat a tree in shared memory (for a block's sum alone: DRAM hides it in a "
                           "whole reduction).",
                 .row = "Reduction<float>/SharedTree/op:block_sums",
                 .over = "Reduction<float>/WarpShuffle/op:block_sums",
                 .low = 1.05,
                 .source = source::kOurs}},
     .order = 370,
     .counter = "shared_requests",
     .code = code_in("kernels/algorithms/reduction.cu", {{"Slow: a barrier for each step", {"tree_sum"}},
                                                         {"Fast: from register to register",
                                                          {"warp_sum", "block_sum"},
                                                          "kernels/support/block_sum.cuh"}})},
    add_rows<float>, add_rows<double>);

}  // namespace
}  // namespace warpmark::reduction
