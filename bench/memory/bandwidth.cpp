#include "kernels/memory/bandwidth.hpp"

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::bandwidth {
namespace {

constexpr std::size_t kDramBytes = 256 * kMiB;  // From here on, an array is far larger than any L2.

template <typename T>
struct Bandwidth : GpuFixture {
  void kernel(benchmark::State& state, Op op, std::size_t bytes, int width) {
    const std::size_t count = bytes / sizeof(T);
    const std::size_t per_warp = kWarpSize * (width / sizeof(T));
    const RandomBuffer<T> a(op == Op::kWrite ? 0 : count, {.seed = 1});
    const RandomBuffer<T> b(op == Op::kTriad ? count : 0, {.seed = 2});
    DeviceBuffer<T> out(op == Op::kRead ? count / per_warp : count);
    // One pass over a small array would mostly time the launch.
    const int passes = bytes < kDramBytes ? static_cast<int>(2 * kDramBytes / bytes) : 1;

    const auto run = [&](cudaStream_t stream) {
      stream_through<T>(op, {a.view(), b.view(), out.view()}, width, passes, stream);
    };
    const auto expected = [&](std::size_t i) -> double {
      if (op == Op::kWrite) return kScale;
      if (op != Op::kRead) return op == Op::kCopy ? a[i] : a[i] + kScale * b[i];
      double sum = 0;
      for (std::size_t n = 0; n < per_warp; ++n) sum += a[i * per_warp + n];
      return sum;
    };
    const Bound of_dram = op == Op::kRead ? Bound::kDramRead : Bound::kDramCopy;
    measure(state, {.work = Work::moving(a.size_bytes() + b.size_bytes() + (op == Op::kRead ? 0 : bytes)),
                    .bound = bytes < kDramBytes ? Bound::kNone : of_dram,
                    .operations = static_cast<double>(passes),
                    .cache = bytes < kDramBytes ? Cache::kWarm : Cache::kFlushed,
                    .note = bytes < kDramBytes ? "warm cache" : "",
                    .run = run,
                    .check = [&] { return matches(out, expected, {.relative = 1e-6}); }});
  }

  void copying(benchmark::State& state, std::size_t bytes, bool by_memcpy) {
    const RandomBuffer<T> in(bytes / sizeof(T), {});
    DeviceBuffer<T> out(in.size());
    const auto run = [&](cudaStream_t stream) {
      if (by_memcpy) return copy_async(out.view(), in.data(), stream);
      copy_by_scalars(in.data(), out.view(), stream);
    };
    measure(state, {.work = Work::moving(2 * bytes), .bound = Bound::kDramCopy, .run = run, .check = [&] {
                      return matches(out, [&](std::size_t i) { return in[i]; });
                    }});
  }
};

const Family kFamily(
    {.name = "Bandwidth",
     .group = "Memory",
     .explanation =
         "Streams arrays through the card, with 4, 8 or 16 bytes a thread, at sizes from L2 to DRAM. Memory has a long "
         "latency, so its full rate needs many bytes in flight, from wide loads or from several narrow ones.",
     .tuning_axes = {"width"},
     .claims = {{.taught = "One 4-byte element a thread is too little work to fill the bus.",
                 .row = "Bandwidth<float>/Kernel/op:copy/size:1GiB/width:4",
                 .over = "Bandwidth<float>/FourScalars/op:copy/size:1GiB",
                 .low = 1.05,
                 .source = source::kOurs}},
     .order = 100,
     .counter = "sectors_per_request",
     .code = code_in("kernels/memory/bandwidth.cu",
                     {{"Slow at a width of 4 bytes, fast at 16", {"one_pack_each"}},
                      {"As many bytes in flight, by narrow loads", {"four_scalars_each"}}})},
    [](Rows& rows) {
      const Choice<Op> ops("op",
                           {{"read", Op::kRead}, {"write", Op::kWrite}, {"copy", Op::kCopy}, {"triad", Op::kTriad}});
      const auto kernel = &Bandwidth<float>::kernel;
      const AxisLimits whole_blocks{.low = 4 * kKiB, .multiple_of = 4 * kKiB};
      const AxisLimits in_passes{.low = 16 * kKiB, .multiple_of = 4 * kKiB};  // A grid has at most 65,535 of them.
      const AxisLimits widths{.low = 4, .high = 16, .power_of_two = true};
      rows.add("Kernel", kernel, ops, byte_sizes("size", {kGiB}, in_passes), Axis("width", {4, 8, 16}, widths));
      const auto large = byte_sizes("size", {kGiB}, whole_blocks);
      rows.add("Memcpy", &Bandwidth<float>::copying, FixedAxis{"op", "copy"}, large, unnamed(true));
      rows.add("FourScalars", &Bandwidth<float>::copying, FixedAxis{"op", "copy"}, large, unnamed(false));
      rows.add("Kernel", kernel, ops, byte_sizes("size", {4 * kMiB, 64 * kMiB, 256 * kMiB}, in_passes),
               Axis("width", {16}, widths));
    });

}  // namespace
}  // namespace warpmark::bandwidth
