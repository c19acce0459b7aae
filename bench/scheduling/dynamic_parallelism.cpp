#include "kernels/scheduling/dynamic_parallelism.hpp"

#include <algorithm>

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::dynamic_parallelism {
namespace {

enum class From { kDevice, kHost, kFlattened, kRecursion };

template <typename T, From Where>
struct DynamicParallelism : GpuFixture {
  void uneven(benchmark::State& state, int count) {
    // From 64 items to 65,536, with as many small segments as large ones.
    const Random<int> doublings{.low = 0, .high = 11};
    std::vector<unsigned> starts{0};
    for (int segment = 0; segment < count; ++segment) starts.push_back(starts.back() + (64U << doublings(segment)));
    const DeviceBuffer<unsigned> device_starts(starts);
    const PinnedBuffer<unsigned> host_starts(starts.size());
    const RandomBuffer<T> in(starts.back(), {});
    DeviceBuffer<T> out(in.size());
    const Segments segments{device_starts.view(), in.data(), out.data()};

    const auto run = [&](cudaStream_t stream) {
      if (Where == From::kDevice) launch_from_device(segments, stream);
      if (Where == From::kRecursion) launch_recursively(segments, stream);
      if (Where == From::kHost) launch_from_host(segments, host_starts.data(), stream);
      if (Where == From::kFlattened) launch_flattened(segments, stream);
    };
    const auto expected = [&](std::size_t i) {
      return in[i] * static_cast<T>(std::upper_bound(starts.begin(), starts.end(), i) - starts.begin());
    };
    measure(state, {.work = Work::moving(2 * in.size_bytes()),
                    .clock = Where == From::kHost ? Clock::kEvents : Clock::kGatedEvents,
                    .run = run,
                    .check = [&] { return matches(out, expected); }});
  }
};

const Family kFamily(
    {.name = "DynamicParallelism",
     .group = "Scheduling",
     .explanation =
         "Works through segments whose uneven sizes only the card knows, with a launch for each from the host "
         "or from a kernel, or with one grid for all. A launch from a kernel saves asking the card first, but "
         "is not free either.",
     .claims = {{.taught = "Launching from the device saves the round trip to the host, and the host's launches.",
                 .row = "DynamicParallelism<float>/FromHost/segments:8",
                 .over = "DynamicParallelism<float>/FromDevice/segments:8",
                 .low = 1.05,
                 .source = source::kOurs},
                {.taught = "With hundreds of launches to make, even a kernel that calls itself beats the host.",
                 .row = "DynamicParallelism<float>/FromHost/segments:256",
                 .over = "DynamicParallelism<float>/Recursive/segments:256",
                 .low = 1.05,
                 .source = source::kOurs}},
     .order = 420,
     .code = code_in("kernels/scheduling/dynamic_parallelism.cu",
                     {{"Slow: the host asks, waits and launches", {"launch_from_host"}},
                      {"Faster: a kernel launches", {"start_segment", "launch_segments"}}})},
    [](Rows& rows) {
      const Axis segments("segments", {8, 256}, {.high = 2000});  // The card queues 2,048 launches of its own.
      rows.add("FromHost", &DynamicParallelism<float, From::kHost>::uneven, segments);
      rows.add("FromDevice", &DynamicParallelism<float, From::kDevice>::uneven, segments);
      rows.add("Flattened", &DynamicParallelism<float, From::kFlattened>::uneven, segments);
      rows.add("Recursive", &DynamicParallelism<float, From::kRecursion>::uneven,
               Axis("segments", {8, 256}, {.high = 1000}));
    });

}  // namespace
}  // namespace warpmark::dynamic_parallelism
