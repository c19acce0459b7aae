#include "kernels/execution/occupancy.hpp"

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::occupancy {
namespace {

template <typename T>
struct Occupancy : GpuFixture {
  void on_fixed_grid(benchmark::State& state, int threads) { dot(state, 4 * multiprocessors(), threads); }

  void on_full_card(benchmark::State& state, int threads) {
    dot(state, static_cast<int>(resident_threads()) / threads, threads);
  }

  void dot(benchmark::State& state, int blocks, int threads) {
    const RandomBuffer<T> a(256 * kMiB / sizeof(T), {.seed = 1});
    const RandomBuffer<T> b(a.size(), {.seed = 2});
    DeviceBuffer<T> products(a.size() / kDotLength);
    const auto expected = [&](std::size_t product) {
      double sum = 0;
      for (std::size_t i = product * kDotLength; i < (product + 1) * kDotLength; ++i) sum += a[i] * b[i];
      return sum;
    };
    measure(state,
            {.work = Work::of(2 * a.size_bytes(), 2 * a.size()),
             .bound = Bound::kDramRead,
             .run = [&](cudaStream_t on) { dot_products(a.data(), b.data(), products.view(), blocks, threads, on); },
             .check = [&] { return matches(products, expected, {.relative = 1e-5}); }});
  }

  void by_shared(benchmark::State& state, int blocks, int ilp) { throttled(state, {.blocks_by_shared = blocks}, ilp); }

  void by_registers(benchmark::State& state, int chains) {
    const DeviceBuffer<T> zeros(std::vector<T>(kBallast, 0));
    throttled(state, {.ballast = zeros.data()}, chains);
  }

  void throttled(benchmark::State& state, Throttle limit, int ilp) {
    constexpr BusyWork kWork{.steps = 32768};
    const RandomBuffer<T> in(resident_threads(), {.high = 100, .whole = true});
    DeviceBuffer<T> out(in.size());
    const auto expected = [&](std::size_t i) { return ilp * (in[i] + (ilp - 1) / 2.0) + kWork.steps; };
    measure(state, {.work = Work::computing(static_cast<double>(out.size()) * kWork.flops()),
                    .bound = kFmaBound<T>,
                    .run = [&](cudaStream_t on) { run_chains(in.data(), out.view(), kWork, ilp, limit, on); },
                    .check = [&] { return matches(out, expected); }});
  }
};

const Family kFamily(
    {.name = "Occupancy",
     .group = "Execution",
     .explanation =
         "Varies the warps that a multiprocessor holds, and the independent operations that each thread has. "
         "Either can hide latency, so a nearly empty card can still run at full speed.",
     .tuning_axes = {"block", "blocks", "ilp"},
     .claims =
         {{.taught =
               "On a fixed grid, blocks of 32 threads are much slower than blocks of 64 (which need not be enough).",
           .row = "Occupancy<float>/Dot/op:dot/block:32",
           .over = "Occupancy<float>/Dot/op:dot/block:64",
           .low = 1.2,
           .source = source::kStringhini},
          {.taught = "At the same occupancy, blocks of 256 threads beat blocks of 512 in a dot product.",
           .row = "Occupancy<float>/DotOnFullCard/op:dot/block:512",
           .over = "Occupancy<float>/DotOnFullCard/op:dot/block:256",
           .low = 1.1,
           .source = source::kStringhini},
          {.taught = "Independent operations hide latency as well as more warps do.",
           .row = "Occupancy<float>/SharedLimited/op:fma/blocks:2/ilp:8",
           .over = "Occupancy<float>/Unlimited/op:fma/ilp:1",
           .high = 1.1,
           .source = source::kOurs},
          {.taught = "Keep the occupancy at 18 to 25% at least: below that, speed falls.",
           .row = "Occupancy<float>/SharedLimited/op:fma/blocks:1/ilp:1",
           .over = "Occupancy<float>/SharedLimited/op:fma/blocks:4/ilp:1",
           .low = 1.2,
           .source = source::kStringhini}},
     .order = 320,
     .counter = "achieved_occupancy_pct",
     .code = code_in("kernels/execution/occupancy.cu",
                     {{"Slow with one chain and few warps, fast with more of either", {"chains_kernel"}}})},
    [](Rows& rows) {
      const FixedAxis fma{"op", "fma"};
      const Axis chains("ilp", {1, 2, 4, 8}, {.high = 8, .power_of_two = true});
      const FixedAxis dot{"op", "dot"};
      constexpr AxisLimits kWholeWarps{.high = 1024, .multiple_of = kWarpSize};
      rows.add("Dot", &Occupancy<float>::on_fixed_grid, dot, Axis("block", {32, 64, 128, 256, 512, 1024}, kWholeWarps));
      rows.add("DotOnFullCard", &Occupancy<float>::on_full_card, dot, Axis("block", {256, 512}, kWholeWarps));
      rows.add("SharedLimited", &Occupancy<float>::by_shared, fma, Axis("blocks", {1, 2, 4}, {.high = 8}), chains);
      rows.add("RegisterLimited", &Occupancy<float>::by_registers, fma, chains);
      rows.add("Unlimited", &Occupancy<float>::throttled, fma, unnamed(Throttle{}), chains);
    });

}  // namespace
}  // namespace warpmark::occupancy
