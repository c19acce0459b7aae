#include "kernels/execution/reduction.hpp"

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::reduction {
namespace {

template <typename T, Method How>
struct Reduction : GpuFixture {
  void summing(benchmark::State& state, std::size_t bytes, int packs) {
    // Small whole numbers around zero: every partial sum is exact, so the result must be too, in any order.
    const RandomBuffer<T> in(bytes / sizeof(T), {.low = -50, .high = 51, .whole = true});
    DeviceBuffer<T> sum(1);
    DeviceBuffer<char> scratch(0);
    const auto expected = [&](std::size_t) {
      double total = 0;
      for (std::size_t i = 0; i < in.size(); ++i) total += in[i];
      return total;
    };
    measure(state, {.work = Work::moving(bytes),
                    .bound = Bound::kDramRead,
                    .run = [&](cudaStream_t stream) { reduce(How, packs, in.view(), sum.data(), scratch, stream); },
                    .check = [&] { return matches(sum, expected); }});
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
  rows.add("Cub", &Reduction<T, Method::kCub>::summing, size, unnamed(1));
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
                 .low = 1.05,
                 .era = era::kKeplerOn}},
     .order = 370,
     .counter = "shared_requests",
     .code = code_in("kernels/execution/reduction.cu", {{"Slow: a barrier for each step", {"tree_sum"}},
                                                        {"Fast: from register to register",
                                                         {"warp_sum", "block_sum"},
                                                         "kernels/support/block_sum.cuh"}})},
    add_rows<float>, add_rows<double>);

}  // namespace
}  // namespace warpmark::reduction
