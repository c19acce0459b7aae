#include "kernels/transfer/async_streams.hpp"

#include <warpmark/warpmark.hpp>

#include "kernels/support/host_array.hpp"

namespace warpmark::async_streams {
namespace {

constexpr std::size_t kCount = 128 * kMiB / sizeof(float);
// On an H100 this takes as long as one of the copies. It is the same on every card, so that the job is.
constexpr BusyWork kWork{.steps = 2304};

template <Schedule Order, HostKind Kind = HostKind::kPinned>
void pipeline(Row& row, std::size_t stream_count) {
  const Random<float> values;
  const HostArray in(Kind, kCount, values);
  const HostArray out(Kind, kCount);
  DeviceBuffer<float> device(kCount);
  const StreamGroup streams(stream_count);
  const auto chunks = [&] { queue_chunks({in.data(), device.view(), out.view(), kWork}, Order, streams); };

  constexpr bool kHostWaits = Kind == HostKind::kPageable || Order == Schedule::kImplicitSync;
  row.measure({.work = {.bytes = 2.0 * kCount * sizeof(float), .flops = kCount * kWork.flops()},
               .clock = kHostWaits ? Clock::kEvents : Clock::kGatedEvents,
               .run = [&](cudaStream_t stream) { streams.branch_from(stream, chunks); },
               .check =
                   [&] {
                     return out.holds([&](std::size_t i) { return kWork.result_for(values(i)); }, BusyWork::kTolerance);
                   }});
}

/// The middle stage by itself, to show how well it is balanced with the copies on this card.
void compute_only(Row& row) {
  const RandomBuffer<float> in(kCount, {});
  DeviceBuffer<float> out(kCount);
  row.measure({.work = Work::computing(kCount * kWork.flops()),
               .bound = Bound::kFmaFloat,
               .run = [&](cudaStream_t stream) { run_busy_work(in.data(), out.view(), kWork, stream); },
               .check =
                   [&] {
                     return matches(
                         out, [&](std::size_t i) { return kWork.result_for(in[i]); }, BusyWork::kTolerance);
                   }});
}

void add_rows(Rows& rows) {
  const Axis<std::size_t> sweep("streams", {2, 4, 8, 16});
  const Axis<std::size_t> eight("streams", {8});
  rows.add<float>("Serial", [](Row& row) { pipeline<Schedule::kDepthFirst>(row, 1); });
  rows.add<float>("DepthFirst", pipeline<Schedule::kDepthFirst>, sweep);
  rows.add<float>("BreadthFirst", pipeline<Schedule::kBreadthFirst>, sweep);
  rows.add<float>("Pageable", pipeline<Schedule::kDepthFirst, HostKind::kPageable>, eight);
  rows.add<float>("DefaultStream", pipeline<Schedule::kDefaultStream>, eight);
  rows.add<float>("ImplicitSync", pipeline<Schedule::kImplicitSync>, eight);
  rows.add<float>("Serial/op:compute_only", compute_only);
}

const Family kFamily(
    {.name = "AsyncStreams",
     .group = "Host and device",
     .explanation =
         "Copies data in, computes, and copies it out, whole or in chunks on several streams. Chunks let the "
         "three stages overlap, unless pageable memory or a hidden wait puts them back in line.",
     .tuning_axes = {"streams"},
     .claims = {{.taught = "Overlap hides transfers behind computation.",
                 .row = "AsyncStreams<float>/Serial",
                 .over = "AsyncStreams<float>/DepthFirst/streams:8",
                 .low = 1.5},
                {.taught = "Issue work breadth first, not depth first.",
                 .row = "AsyncStreams<float>/DepthFirst/streams:8",
                 .over = "AsyncStreams<float>/BreadthFirst/streams:8",
                 .low = 1.1}}},
    add_rows);

}  // namespace
}  // namespace warpmark::async_streams
