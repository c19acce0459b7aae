#include "kernels/execution/occupancy.hpp"

#include <warpmark/warpmark.hpp>

namespace warpmark::occupancy {
namespace {

void dot(Row& row, int block_threads) {
  const RandomBuffer<float> a(256 * kMiB / sizeof(float), {.seed = 1});
  const RandomBuffer<float> b(a.size(), {.seed = 2});
  const std::size_t per_block = block_threads * kDotItems;
  DeviceBuffer<float> parts(a.size() / per_block);
  const auto expected = [&](std::size_t part) {
    double sum = 0;
    for (std::size_t i = part * per_block; i < (part + 1) * per_block; ++i) sum += a[i] * b[i];
    return sum;
  };
  row.measure({.work = Work::of(2 * a.size_bytes(), 2 * a.size()),
               .bound = Bound::kDramRead,
               .run = [&](cudaStream_t stream) { dot_parts(a.data(), b.data(), parts.view(), block_threads, stream); },
               .check = [&] { return matches(parts, expected, {.relative = 1e-6}); }});
}

void throttled(Row& row, Throttle throttle, int chains) {
  constexpr BusyWork kWork{.steps = 32768};
  const RandomBuffer<float> in(resident_threads(), {.high = 100, .whole = true});
  DeviceBuffer<float> out(in.size());
  const auto expected = [&](std::size_t i) { return chains * (in[i] + (chains - 1) / 2.0) + kWork.steps; };
  row.measure({.work = Work::computing(static_cast<double>(out.size()) * kWork.flops()),
               .bound = Bound::kFmaFloat,
               .run = [&](cudaStream_t stream) { run_chains(in.data(), out.view(), kWork, chains, throttle, stream); },
               .check = [&] { return matches(out, expected); }});
}

void by_shared(Row& row, int blocks, int chains) { throttled(row, {.blocks_by_shared = blocks}, chains); }

void by_registers(Row& row, int chains) {
  const DeviceBuffer<float> zeros(std::vector<float>(kBallast, 0));
  throttled(row, {.ballast = zeros.data()}, chains);
}

void add_rows(Rows& rows) {
  const Axis chains("ilp", {1, 2, 4, 8});
  rows.add<float>("Dot/op:dot", dot, Axis("block", {32, 64, 128, 256, 512, 1024}));
  rows.add<float>("SharedLimited/op:fma", by_shared, Axis("blocks", {1, 2, 4}), chains);
  rows.add<float>("RegisterLimited/op:fma", by_registers, chains);
  rows.add<float>(
      "Unlimited/op:fma", [](Row& row, int count) { throttled(row, {}, count); }, chains);
}

const Family kFamily(
    {.name = "Occupancy",
     .group = "Execution",
     .explanation =
         "Varies the warps that a multiprocessor holds, and the independent operations that each thread has. "
         "Either can hide latency, so a nearly empty card can still run at full speed.",
     .tuning_axes = {"block", "blocks", "ilp"},
     .claims = {{.taught = "128 to 256 threads a block is best: smaller blocks are slower.",
                 .row = "Occupancy<float>/Dot/op:dot/block:32",
                 .over = "Occupancy<float>/Dot/op:dot/block:256",
                 .low = 1.05},
                {.taught = "128 to 256 threads a block is best: larger blocks are no faster.",
                 .row = "Occupancy<float>/Dot/op:dot/block:1024",
                 .over = "Occupancy<float>/Dot/op:dot/block:256",
                 .low = 0.99},
                {.taught = "More occupancy is not always faster: independent operations do as well.",
                 .row = "Occupancy<float>/SharedLimited/op:fma/blocks:2/ilp:8",
                 .over = "Occupancy<float>/Unlimited/op:fma/ilp:1",
                 .high = 1.1}}},
    add_rows);

}  // namespace
}  // namespace warpmark::occupancy
