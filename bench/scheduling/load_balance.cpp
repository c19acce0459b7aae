#include "kernels/scheduling/load_balance.hpp"

#include <algorithm>
#include <numeric>

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::load_balance {
namespace {

template <typename T>
struct LoadBalance : GpuFixture {
  void equal_blocks(benchmark::State& state) {
    const std::size_t blocks = std::size_t{256} * multiprocessors();
    DeviceBuffer<T> sums(blocks * kBlockThreads);
    DeviceBuffer<unsigned> blocks_of(kMostMultiprocessors);
    const auto check = [&] {
      const std::vector<unsigned> counts = blocks_of.to_host();
      return close_to("the number of blocks", std::accumulate(counts.begin(), counts.end(), std::size_t{0}), blocks) &
             matches(sums, [](std::size_t) { return kChains * kSteps; });
    };
    measure(state, {.work = Work::computing(2 * sums.size() * kChains * kSteps),
                    .bound = kFmaBound<T>,
                    .prepare = [&](cudaStream_t stream) { blocks_of.zero(stream); },
                    .run = [&](cudaStream_t stream) { count_blocks(sums.view(), blocks_of.data(), stream); },
                    .check = check});
    std::vector<unsigned> counts = blocks_of.to_host();
    std::ranges::sort(counts, std::greater());
    state.counters["slowest_share_pct"] = 100.0 * counts[multiprocessors() - 1] / counts[multiprocessors() / 2];
  }
};

const Family kFamily(
    {.name = "LoadBalance",
     .group = "Scheduling",
     .explanation =
         "Starts 256 equal blocks for each multiprocessor, and counts where they run. The card deals them out "
         "as room comes free, so a slow multiprocessor would get fewer.",
     .claims = {{.taught = "The card spreads equal blocks evenly over its multiprocessors.",
                 .row = "LoadBalance<float>/Blocks",
                 .metric = "slowest_share_pct",
                 .low = 90,
                 .source = source::kOurs}},
     // The suite's `main` takes these. They stand here for --help.
     .flags = {{"health", "", "Say in a minute whether the card is as fast as it should be, and exit 1 if not."},
               {"health_bands", "FILE", "With --health: take the expected figures of the models in this file from it."},
               {"health_add", "RUN",
                "Add the figures of a healthy card, from a result of --health, to --health_bands."}},
     .order = 315,
     .counter = "slowest_share_pct",
     .code = code_in("kernels/scheduling/load_balance.cu", {{"Each block notes where it ran", {"equal_block"}}})},
    [](Rows& rows) { rows.add("Blocks", &LoadBalance<float>::equal_blocks); });

}  // namespace
}  // namespace warpmark::load_balance
