#include "kernels/execution/intensity.hpp"

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::intensity {
namespace {

/// In between lies the ridge, whose place differs from card to card.
template <typename T>
Bound bound_at(int flops_per_byte) {
  if (flops_per_byte <= 8) return Bound::kDramCopy;
  return flops_per_byte >= 128 ? kFmaBound<T> : Bound::kNone;
}

template <typename T>
struct Intensity : GpuFixture {
  void streaming(benchmark::State& state, int flops_per_byte) {
    const BusyWork work{.steps =
                            flops_per_byte * static_cast<int>(sizeof(T))};  // A load and a store; two flops a step.
    const RandomBuffer<T> in(256 * kMiB / sizeof(T), {});
    DeviceBuffer<T> out(in.size());
    const auto expected = [&](std::size_t i) { return work.result_for(in[i]); };
    measure(state, {.work = Work::of(2 * in.size_bytes(), static_cast<double>(in.size()) * work.flops()),
                    .bound = bound_at<T>(flops_per_byte),
                    .run = [&](cudaStream_t stream) { stream_and_compute(in.view(), out.view(), work, stream); },
                    .check = [&] { return matches(out, expected, BusyWork::kTolerance); }});
  }
};

const Family kFamily(
    {.name = "Intensity",
     .group = "Execution",
     .explanation = "Copies an array with 0 to 256 flops for each byte, which draws the roofline. Arithmetic costs no "
                    "time until it takes as long as the memory does, but with --sustained it shows in the energy.",
     .claims = {{.taught = "Arithmetic hides behind memory: a few flops for each byte are free.",
                 .row = "Intensity<float>/Kernel/flops_per_byte:4",
                 .over = "Intensity<float>/Kernel/flops_per_byte:0",
                 .high = 1.1,
                 .source = source::kOurs},
                {.taught = "Past the ridge, twice the arithmetic takes twice the time.",
                 .row = "Intensity<float>/Kernel/flops_per_byte:256",
                 .over = "Intensity<float>/Kernel/flops_per_byte:128",
                 .low = 1.8,
                 .high = 2.2,
                 .source = source::kOurs}},
     .order = 410,
     .counter = "dram_bytes",
     .code = code_in("kernels/execution/intensity.cu",
                     {{"Bound by memory with few steps, and by arithmetic with many", {"load_compute_store"}}})},
    [](Rows& rows) {
      rows.add("Kernel", &Intensity<float>::streaming,
               Axis("flops_per_byte", {0, 1, 4, 8, 16, 32, 64, 128, 256}, {.low = 0, .high = 4096}));
    });

}  // namespace
}  // namespace warpmark::intensity
