#include "kernels/scheduling/allocator.hpp"

#include <optional>

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"
#include "kernels/support/busy_work.hpp"

namespace warpmark::allocator {
namespace {

enum class Method { kMalloc, kTrimmedPool, kPool };

template <typename T, Method How>
struct Allocator : GpuFixture {
  /// The host's time to allocate, queue two kernels that pass values through that memory, and free it. The first
  /// kernel takes `steps`.
  void lending(benchmark::State& state, std::size_t bytes, int steps) {
    const RandomBuffer<T> in(kBlockThreads, {.high = 100, .whole = true});
    DeviceBuffer<T> out(in.size());
    const std::optional<Pool> pool =
        How == Method::kMalloc ? std::nullopt : std::make_optional<Pool>(How == Method::kPool);
    const auto run = [&](cudaStream_t stream) {
      const auto pass_through = [&](void* memory) {
        const DeviceSpan<T> last{static_cast<T*>(memory) + bytes / sizeof(T) - in.size(), in.size()};
        run_busy_work(in.data(), last, {.steps = steps}, stream);
        run_busy_work<T>(last.data, out.view(), {.steps = 1}, stream);
      };
      pool ? pool->lend(bytes, stream, pass_through) : lend_by_malloc(bytes, pass_through);
    };
    const auto check = [&] { return matches(out, [&](std::size_t i) { return in[i] + steps + 1; }); };
    measure(state, {.clock = Clock::kHost, .cache = Cache::kWarm, .run = run, .check = check});

    const Stream stream;
    run(stream);
    state.counters["card_still_busy"] = cudaStreamQuery(stream) == cudaErrorNotReady ? 1 : 0;
    stream.synchronize();
  }
};

const Family kFamily(
    {.name = "Allocator",
     .group = "Scheduling",
     .explanation =
         "Allocates memory for a kernel and frees it again, by cudaMalloc and from a stream-ordered pool. cudaFree "
         "waits for the kernel, while a pool that keeps its memory waits for nothing.",
     .claims = {{.taught = "A pool allocates far faster than cudaMalloc.",
                 .row = "Allocator<float>/Malloc/size:64MiB/kernel:tiny",
                 .over = "Allocator<float>/Pool/size:64MiB/kernel:tiny",
                 .low = 5,
                 .judges_host = true,
                 .source = source::kOurs},
                {.taught = "Freeing to a pool does not wait for the card.",
                 .row = "Allocator<float>/Pool/size:64MiB/kernel:long",
                 .over = "Allocator<float>/Pool/size:64MiB/kernel:tiny",
                 .high = 5,
                 .source = source::kOurs}},
     .order = 900,
     .counter = "card_still_busy",
     .code = code_in("kernels/scheduling/allocator.cpp",
                     {{"Slow: from the driver", {"lend_by_malloc"}}, {"Fast: from a pool", {"Pool::lend"}}})},
    [](Rows& rows) {
      const auto size = byte_sizes("size", {64 * kMiB}, {.low = kKiB, .multiple_of = sizeof(float)});
      const Choice<int> kernels("kernel", {{"tiny", 1}, {"long", 1 << 20}});
      rows.add("Malloc", &Allocator<float, Method::kMalloc>::lending, size, kernels);
      rows.add("TrimmedPool", &Allocator<float, Method::kTrimmedPool>::lending, size, kernels);
      rows.add("Pool", &Allocator<float, Method::kPool>::lending, size, kernels);
    });

}  // namespace
}  // namespace warpmark::allocator
