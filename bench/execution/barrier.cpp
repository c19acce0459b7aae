#include "kernels/execution/barrier.hpp"

#include <warpmark/warpmark.hpp>

namespace warpmark::barrier {
namespace {

/// The row's time is that of one block's round.
template <bool WithBarriers>
void rounds(Row& row, int block_threads, int resident) {
  const RandomBuffer<float> in(multiprocessors() * resident * block_threads, {.high = 100, .whole = true});
  DeviceBuffer<float> out(in.size());
  row.measure(
      {.work = Work::computing(2 * kStepsPerRound * out.size() / resident),
       .bound = Bound::kFmaFloat,
       .operations = static_cast<double>(kRounds * resident),
       .run = [&](cudaStream_t stream) { run_rounds(WithBarriers, in.data(), out.view(), block_threads, stream); },
       .check = [&] { return matches(out, [&](std::size_t i) { return in[i] + kRounds * kStepsPerRound; }); }});
}

void add_rows(Rows& rows) {
  const Axis blocks("block", {32, 128, 512, 1024});
  const Axis resident("resident", {1, 2});
  rows.add<float>("Without", rounds<false>, blocks, resident);
  rows.add<float>("With", rounds<true>, blocks, resident);
}

const Family kFamily(
    {.name = "Barrier",
     .group = "Execution",
     .explanation = "Times a round of 16 multiply-adds with and without __syncthreads, with one or two blocks on each "
                    "multiprocessor. The barrier costs little itself, and another block can use the wait.",
     .claims = {{.taught = "A barrier is cheap in itself.",
                 .row = "Barrier<float>/With/block:128/resident:1",
                 .over = "Barrier<float>/Without/block:128/resident:1",
                 .high = 1.5},
                {.taught = "Other blocks fill the wait at a barrier.",
                 .row = "Barrier<float>/With/block:512/resident:2",
                 .over = "Barrier<float>/With/block:512/resident:1",
                 .high = 0.9}}},
    add_rows);

}  // namespace
}  // namespace warpmark::barrier
