// A kernel of one block leaves the card all but empty, and kernels on other streams can have the rest. Kernels of
// another context cannot: the card switches between contexts as a CPU does between processes.
#include <array>
#include <future>
#include <memory>

#include <warpmark/detail/driver.hpp>
#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"
#include "kernels/support/busy_work.hpp"
#include "kernels/support/host_array.hpp"
#include "kernels/support/stream_group.hpp"

namespace warpmark::concurrent_kernels {
namespace {

constexpr std::size_t kItems = 128;         // For each kernel: one small block.
constexpr BusyWork kWork{.steps = 200000};  // Long enough that launching is a small part of it.

/// The kernels' data is pinned host memory, which every context can reach.
class Kernels {
 public:
  explicit Kernels(std::size_t count)
      : in_(HostKind::kPinned, count * kItems, kValues), out_(HostKind::kPinned, count * kItems) {}

  /// Starts every `step`th kernel from `first` on, dealing them out to the streams.
  void start(const StreamGroup& streams, std::size_t first = 0, std::size_t step = 1) const {
    for (std::size_t n = first; n < out_.view().size / kItems; n += step) {
      run_busy_work(in_.data() + n * kItems, out_.view().subspan(n * kItems, kItems), kWork, {1, kItems}, streams[n]);
    }
  }

  [[nodiscard]] Job job(Clock clock, std::function<void(cudaStream_t)> run) const {
    return {.work = Work::computing(static_cast<double>(out_.view().size) * kWork.flops()),
            .clock = clock,
            .run = std::move(run),
            .check = [this] { return out_.holds([](std::size_t i) { return kWork.result_for(kValues(i)); }); }};
  }

 private:
  static constexpr Random<float> kValues{.high = 100, .whole = true};
  HostArray<float> in_;
  HostArray<float> out_;
};

template <std::size_t Feeders>
struct ConcurrentKernels : GpuFixture {
  void in_one_context(benchmark::State& state, std::size_t count, std::size_t stream_count) {
    const Kernels kernels(count);
    const StreamGroup streams(stream_count);
    const auto feed = [&, device = current_device()](std::size_t first) {
      cuda_check(cudaSetDevice(device));
      kernels.start(streams, first, Feeders);
    };
    const auto feed_from_all = [&] {
      if (Feeders == 1) return kernels.start(streams);
      std::array<std::future<void>, Feeders> threads;
      for (std::size_t n = 0; n < Feeders; ++n) threads[n] = std::async(std::launch::async, feed, n);
      for (auto& thread : threads) thread.get();
    };
    const Clock clock = Feeders == 1 ? Clock::kGatedEvents : Clock::kEvents;
    measure(state, kernels.job(clock, [&](cudaStream_t stream) { streams.branch_from(stream, feed_from_all); }));
  }

  void in_two_contexts(benchmark::State& state, std::size_t count, std::size_t stream_count) {
    const Kernels kernels(count);
    const StreamGroup ours(stream_count);
    const driver::Context other;
    std::unique_ptr<StreamGroup> theirs;
    other.enter([&] { theirs = std::make_unique<StreamGroup>(stream_count); });
    measure(state, kernels.job(Clock::kHost, [&](cudaStream_t) {
      kernels.start(ours, 0, 2);
      other.enter([&] {
        kernels.start(*theirs, 1, 2);
        cuda_check(cudaDeviceSynchronize());
      });
      cuda_check(cudaDeviceSynchronize());
    }));
  }
};

const Family kFamily(
    {.name = "ConcurrentKernels",
     .group = "Scheduling",
     .explanation = "Runs kernels of one block on 1 to 32 streams, fed by one thread, by four, or from two contexts. "
                    "Kernels of one context share the card, while two contexts take turns at it.",
     .tuning_axes = {"streams"},
     .claims = {{.taught = "Small kernels on different streams share the card.",
                 .row = "ConcurrentKernels/OneThread/kernels:16/streams:1",
                 .over = "ConcurrentKernels/OneThread/kernels:16/streams:16",
                 .low = 7,
                 .source = source::kStringhini},
                {.taught = "Kernels share the card only within a context.",
                 .row = "ConcurrentKernels/TwoContexts/kernels:16/streams:16",
                 .over = "ConcurrentKernels/OneThread/kernels:16/streams:16",
                 .low = 1.8,
                 .source = source::kStringhini},
                {.taught = "At most 16 kernels run at once (taught for compute capability 2.x).",
                 .row = "ConcurrentKernels/OneThread/kernels:32/streams:1",
                 .over = "ConcurrentKernels/OneThread/kernels:32/streams:32",
                 .high = 16,
                 .range_is_taught = true,
                 .source = source::kStringhini},
                {.taught = "With Hyper-Q, kernels from different CPU threads share the card.",
                 .row = "ConcurrentKernels/OneThread/kernels:16/streams:4",  // As if the threads took turns.
                 .over = "ConcurrentKernels/FourThreads/kernels:16/streams:16",
                 .low = 1.5,
                 .source = source::kClua},
                {.taught = "With Hyper-Q, different programs share the card too (here two contexts, without MPS).",
                 .row = "ConcurrentKernels/TwoContexts/kernels:16/streams:16",
                 .over = "ConcurrentKernels/OneThread/kernels:16/streams:16",
                 .high = 1.5,
                 .source = source::kClua}},
     .order = 570,
     .code = code_in("bench/scheduling/concurrent_kernels.cpp",
                     {{"Slow: two contexts take turns", {"in_two_contexts"}},
                      {"Fast: streams of one context", {"in_one_context"}}})},
    [](Rows& rows) {
      const AxisLimits few{.high = 128};
      const Axis sixteen("kernels", {16}, few);
      rows.add("OneThread", &ConcurrentKernels<1>::in_one_context, sixteen, Axis("streams", {1, 2, 4, 8, 16}, few));
      rows.add("FourThreads", &ConcurrentKernels<4>::in_one_context, sixteen, Axis("streams", {16}, few));
      rows.add("TwoContexts", &ConcurrentKernels<1>::in_two_contexts, sixteen, Axis("streams", {16}, few));
      rows.add("OneThread", &ConcurrentKernels<1>::in_one_context, Axis("kernels", {32}, few),
               Axis("streams", {1, 32}, few));
    });

}  // namespace
}  // namespace warpmark::concurrent_kernels
