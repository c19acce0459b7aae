#include "kernels/execution/barrier.hpp"

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"
#include "kernels/support/card_spec.hpp"

namespace warpmark::barrier {
namespace {

template <typename T, bool Synced>
struct Barrier : GpuFixture {
  /// The row's time is that of one block's round.
  void rounds(benchmark::State& state, int threads, int resident) {
    if (resident > CardSpec::of().most_resident_blocks(threads))
      throw CannotRun(
          concat("a multiprocessor of this card cannot hold ", resident, " blocks of ", threads, " threads"));
    const RandomBuffer<T> in(multiprocessors() * resident * threads, {.high = 100, .whole = true});
    DeviceBuffer<T> out(in.size());
    measure(state,
            {.work = Work::computing(2 * kStepsPerRound * out.size() / resident),
             .bound = kFmaBound<T>,
             .operations = static_cast<double>(kRounds * resident),
             .run = [&](cudaStream_t on) { run_rounds(Synced, in.data(), out.view(), threads, on); },
             .check = [&] { return matches(out, [&](std::size_t i) { return in[i] + kRounds * kStepsPerRound; }); }});
  }
};

const Family kFamily(
    {.name = "Barrier",
     .group = "Execution",
     .explanation = "Times a round of 16 multiply-adds with and without __syncthreads, with one or two blocks on each "
                    "multiprocessor. The barrier costs little itself, and another block can use the wait.",
     .claims = {{.taught = "A barrier is cheap in itself.",
                 .row = "Barrier<float>/With/block:128/resident:1",
                 .over = "Barrier<float>/Without/block:128/resident:1",
                 .high = 1.5,
                 .era = era::kTeslaOn},
                {.taught = "Other blocks fill the wait at a barrier.",
                 .row = "Barrier<float>/With/block:512/resident:2",
                 .over = "Barrier<float>/With/block:512/resident:1",
                 .high = 0.9,
                 .era = era::kTeslaOn}},
     .order = 340,
     .counter = "instructions",
     .code = code_in("kernels/execution/barrier.cu", {{"Warps that arrive together", {"rounds_kernel"}}})},
    [](Rows& rows) {
      const Axis blocks("block", {32, 128, 512, 1024}, {.high = 1024});
      const Axis resident("resident", {1, 2}, {.high = 32});
      rows.add("Without", &Barrier<float, false>::rounds, blocks, resident);
      rows.add("With", &Barrier<float, true>::rounds, blocks, resident);
    });

}  // namespace
}  // namespace warpmark::barrier
