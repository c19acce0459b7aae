#include "kernels/execution/vector_add.hpp"

#include <algorithm>
#include <functional>

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::vector_add {
namespace {

template <typename T>
struct VectorAdd : GpuFixture {
  void on_cpu(benchmark::State& state, std::size_t bytes) {
    const std::size_t count = bytes / sizeof(T);
    const Random<T> first{.seed = 1};
    const Random<T> second{.seed = 2};
    const HostBuffer<T> a(count);
    const HostBuffer<T> b(count);
    const HostBuffer<T> sum(count);
    for (std::size_t i = 0; i < count; ++i) {
      a[i] = first(i);
      b[i] = second(i);
      sum[i] = 0;
    }
    const auto run = [&](cudaStream_t) {
      std::transform(a.data(), a.data() + count, b.data(), sum.data(), std::plus());
    };
    const auto check = [&] { return matches_on_host(sum.data(), count, [&](auto i) { return first(i) + second(i); }); };
    measure(state, {.work = Work::of(3 * bytes, count), .note = "one core", .run = run, .check = check});
  }

  void on_gpu(benchmark::State& state, Grid grid, std::size_t bytes) {
    const RandomBuffer<T> a(bytes / sizeof(T), {.seed = 1});
    const RandomBuffer<T> b(a.size(), {.seed = 2});
    DeviceBuffer<T> sum(a.size());
    const int repeats = bytes < kMiB ? 32 : 1;  // One small launch is too short to time steadily.
    const auto run = [&](cudaStream_t stream) {
      for (int n = 0; n < repeats; ++n) add(grid, a.data(), b.data(), sum.view(), stream);
    };
    measure(state, {.work = Work::of(3 * bytes, bytes / sizeof(T)),
                    .bound = Bound::kDramCopy,
                    .operations = static_cast<double>(repeats),
                    .note = repeats > 1 ? "warm cache" : "",
                    .run = run,
                    .check = [&] { return matches(sum, [&](std::size_t i) { return a[i] + b[i]; }); }});
  }
};

const Family kFamily(
    {.name = "VectorAdd",
     .group = "Execution",
     .explanation = "Adds two vectors on one CPU core, and on the card with one thread, one block and a whole grid. A "
                    "GPU is many slow threads, so it reaches its speed only when there are enough of them to fill it.",
     .claims = {{.taught = "A grid must fill the card: one block is many times slower.",
                 .row = "VectorAdd<float>/OneBlock/size:256MiB",
                 .over = "VectorAdd<float>/FullGrid/size:256MiB",
                 .low = 5,
                 .source = source::kClua},
                {.taught = "One GPU thread is slower than the CPU.",
                 .row = "VectorAdd<float>/OneThread/size:256KiB",
                 .over = "VectorAdd<float>/Cpu/size:256KiB",
                 .low = 1,
                 .source = source::kOurs}},
     .order = 300,
     .counter = "achieved_occupancy_pct",
     .code = code_in("kernels/execution/vector_add.cu",
                     {{"One kernel", {"add_kernel"}}, {"Four grids, from slow to fast", {"add"}}})},
    [](Rows& rows) {
      const auto sizes = byte_sizes("size", {256 * kKiB, 256 * kMiB}, {.multiple_of = sizeof(float)});
      rows.add_cpu("Cpu", &VectorAdd<float>::on_cpu, sizes);
      rows.add("OneThread", &VectorAdd<float>::on_gpu, unnamed(Grid::kOneThread),
               byte_sizes("size", {256 * kKiB}, {.high = 16 * kMiB, .multiple_of = sizeof(float)}));
      rows.add("OneBlock", &VectorAdd<float>::on_gpu, unnamed(Grid::kOneBlock), sizes);
      rows.add("FullGrid", &VectorAdd<float>::on_gpu, unnamed(Grid::kFullGrid), sizes);
      rows.add("GridStride", &VectorAdd<float>::on_gpu, unnamed(Grid::kGridStride), sizes);
    });

}  // namespace
}  // namespace warpmark::vector_add
