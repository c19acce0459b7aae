#include "kernels/execution/block_size.hpp"

#include <warpmark/warpmark.hpp>

#include "kernels/support/busy_work.hpp"

namespace warpmark::block_size {
namespace {

constexpr unsigned kItems = 1U << 24U;
constexpr BusyWork kWork{.steps = 1024};  // So that arithmetic is the bottleneck.

void computing(Row& row, unsigned blocks, unsigned block_threads) {
  const RandomBuffer<float> in(kItems, {});
  DeviceBuffer<float> out(kItems);
  const auto expected = [&](std::size_t i) { return kWork.result_for(in[i]); };
  row.counter("blocks", blocks);
  row.measure({.work = Work::of(2 * in.size_bytes(), kItems * kWork.flops()),
               .bound = Bound::kFmaFloat,
               .run =
                   [&](cudaStream_t stream) {
                     run_busy_work(in.data(), out.view(), kWork, {blocks, block_threads}, stream);
                   },
               .check = [&] { return matches(out, expected, BusyWork::kTolerance); }});
}

void by_size(Row& row, unsigned block_threads) { computing(row, ceil_div(kItems, block_threads), block_threads); }

/// The blocks are given in percent of the multiprocessors, and rounded up.
void by_count(Row& row, unsigned blocks_pct) { computing(row, ceil_div(multiprocessors() * blocks_pct, 100U), 1024); }

void by_shape(Row& row, dim3 block) {
  constexpr unsigned kSide = 512;
  const RandomBuffer<float> in(std::size_t{kSide} * kSide * kSide, {});
  DeviceBuffer<float> out(in.size());
  row.measure({.work = Work::moving(2 * in.size_bytes()),
               .bound = Bound::kDramCopy,
               .run = [&](cudaStream_t stream) { copy_cube(in.data(), out.data(), kSide, block, stream); },
               .check = [&] { return matches(out, [&](std::size_t i) { return in[i]; }); }});
}

void add_rows(Rows& rows) {
  rows.add<float>("Threads/op:compute", by_size, Axis<unsigned>("block", {32, 33, 48, 64, 100, 128, 256, 512, 1024}));
  rows.add<float>("Waves/op:compute", by_count, Axis<unsigned>("blocks_pct", {50, 100, 101, 200, 201, 1601}));
  rows.add<float>("Shape/op:copy", by_shape,
                  Choice<dim3>("block", {{"256x1x1", {256, 1, 1}},
                                         {"32x8x1", {32, 8, 1}},
                                         {"16x16x1", {16, 16, 1}},
                                         {"8x8x4", {8, 8, 4}},
                                         {"4x8x8", {4, 8, 8}}}));
}

const Family kFamily(
    {.name = "BlockSize",
     .group = "Execution",
     .explanation = "Does the same work with blocks of different sizes, shapes and numbers. The card runs whole warps "
                    "and whole blocks, so what is left over of either costs as much as a full one.",
     .tuning_axes = {"block", "blocks_pct"},
     .claims = {{.taught = "Use a multiple of 32 threads a block.",
                 .row = "BlockSize<float>/Threads/op:compute/block:48",
                 .over = "BlockSize<float>/Threads/op:compute/block:64",
                 .low = 1.2},
                {.taught = "Use many more blocks than multiprocessors, so that the last wave matters little.",
                 .row = "BlockSize<float>/Waves/op:compute/blocks_pct:101",
                 .over = "BlockSize<float>/Waves/op:compute/blocks_pct:1601",
                 .low = 1.2}}},
    add_rows);

}  // namespace
}  // namespace warpmark::block_size
