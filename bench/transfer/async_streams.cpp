#include "kernels/transfer/async_streams.hpp"

#include <warpmark/detail/card_spec.hpp>
#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"
#include "kernels/support/host_array.hpp"

namespace warpmark::async_streams {
namespace {

// On an H100 this takes as long as one of the copies.
constexpr int kSteps = 2304;

template <typename T, Schedule Order = Schedule::kDepthFirst, HostKind Kind = HostKind::kPinned>
struct AsyncStreams : GpuFixture {
  static constexpr std::size_t kCount = 128 * kMiB / sizeof(T);
  static constexpr Random<T> kValues{};
  const BusyWork work{.steps = CardSpec::of().steps_in<T>(kSteps)};
  [[nodiscard]] auto expected() const {
    return [this](std::size_t i) { return work.result_for(kValues(i)); };
  }

  void pipeline(benchmark::State& state, std::size_t stream_count) {
    const HostArray<T> in(Kind, kCount, kValues);
    const HostArray<T> out(Kind, kCount);
    DeviceBuffer<T> device(kCount);
    DeviceBuffer<char> scratch(kKiB);
    const StreamGroup streams(stream_count);
    const auto chunks = [&] {
      queue_chunks<T>({in.data(), device.view(), out.view(), work, scratch.view()}, Order, streams);
    };

    constexpr bool kHostWaits =
        Kind == HostKind::kPageable || Order == Schedule::kImplicitSync || Order == Schedule::kPinnedAllocation;
    measure(state, {.work = {.bytes = 2.0 * kCount * sizeof(T), .flops = kCount * work.flops()},
                    .clock = kHostWaits ? Clock::kEvents : Clock::kGatedEvents,
                    .run = [&](cudaStream_t stream) { streams.branch_from(stream, chunks); },
                    .check = [&] { return out.holds(expected(), BusyWork::kTolerance); },
                    .crosses_link = true});
  }

  /// The middle stage by itself, to show how well it is balanced with the copies on this card.
  void compute_only(benchmark::State& state) {
    const RandomBuffer<T> in(kCount, kValues);
    DeviceBuffer<T> out(kCount);
    measure(state, {.work = Work::computing(kCount * work.flops()),
                    .bound = kFmaBound<T>,
                    .run = [&](cudaStream_t stream) { run_busy_work(in.data(), out.view(), work, stream); },
                    .check = [&] { return matches(out, expected(), BusyWork::kTolerance); }});
  }
};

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
                 .low = 1.3,
                 .judges_host = true,
                 .source = source::kRomanenko},
                {.taught = "Allocate pinned memory beforehand: doing so for each chunk costs more than overlap gains.",
                 .row = "AsyncStreams<float>/PinnedAllocation/streams:8",
                 .over = "AsyncStreams<float>/Serial",
                 .low = 1,
                 .judges_host = true,
                 .source = source::kOurs},
                {.taught = "A cudaFree between the chunks stops the overlap.",
                 .row = "AsyncStreams<float>/ImplicitSync/streams:8",
                 .over = "AsyncStreams<float>/DepthFirst/streams:8",
                 .low = 1.3,
                 .source = source::kOurs},
                {.taught = "Even an asynchronous copy within the card, on a chunk's own stream, makes streams wait for "
                           "each other. (Stringhini and Goldman warn of such copies, and name no call.)",
                 .row = "AsyncStreams<float>/DeviceCopy/streams:8",
                 .over = "AsyncStreams<float>/DepthFirst/streams:8",
                 .low = 1.3,
                 .source = source::kOurs}},
     .order = 550,
     .code = code_in("kernels/transfer/async_streams.cpp", {{"Slow: one stage at a time", {"all_at_once"}},
                                                            {"Fast: a stream for each chunk", {"depth_first"}}})},
    [](Rows& rows) {
      const AxisLimits divides_data{.high = 128, .power_of_two = true};
      const Axis<std::size_t> sweep("streams", {2, 4, 8, 16}, divides_data);
      const Axis<std::size_t> eight("streams", {8}, divides_data);
      rows.add("Serial", &AsyncStreams<float, Schedule::kSerial>::pipeline, unnamed(1U));
      rows.add("DepthFirst", &AsyncStreams<float>::pipeline, sweep);
      rows.add("BreadthFirst", &AsyncStreams<float, Schedule::kBreadthFirst>::pipeline, sweep);
      rows.add("Pageable", &AsyncStreams<float, Schedule::kDepthFirst, HostKind::kPageable>::pipeline, eight);
      rows.add("DefaultStream", &AsyncStreams<float, Schedule::kDefaultStream>::pipeline, eight);
      rows.add("ImplicitSync", &AsyncStreams<float, Schedule::kImplicitSync>::pipeline, eight);
      rows.add("PinnedAllocation", &AsyncStreams<float, Schedule::kPinnedAllocation>::pipeline, eight);
      rows.add("DeviceCopy", &AsyncStreams<float, Schedule::kDeviceCopy>::pipeline, eight);
      rows.add("Serial", &AsyncStreams<float>::compute_only, FixedAxis{"op", "compute_only"});
      rows.add("Serial", &AsyncStreams<double, Schedule::kSerial>::pipeline, unnamed(1U));
      rows.add("DepthFirst", &AsyncStreams<double>::pipeline, eight);
    });

}  // namespace
}  // namespace warpmark::async_streams
