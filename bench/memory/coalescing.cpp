#include "kernels/memory/coalescing.hpp"

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::coalescing {
namespace {

template <typename T>
struct Coalescing : GpuFixture {
  void loads(benchmark::State& state, Pattern pattern, unsigned step) {
    const Order order(pattern, step);
    const RandomBuffer<T> in(kCount, {});
    DeviceBuffer<T> out(kCount);
    measure(state, {.work = Work::moving(2 * out.size_bytes()),
                    .bound = Bound::kDramCopy,
                    .run = [&](cudaStream_t stream) { gather(in.data(), out.data(), order, stream); },
                    .check = [&] { return matches(out, [&](unsigned i) { return in[order.element_of(i)]; }); }});
  }

  void stores(benchmark::State& state, Pattern pattern, unsigned step) {
    const Order order(pattern, step);
    const RandomBuffer<T> in(kCount, {});
    DeviceBuffer<T> out(kCount);
    measure(state, {.work = Work::moving(2 * out.size_bytes()),
                    .bound = Bound::kDramCopy,
                    .run = [&](cudaStream_t stream) { scatter(in.data(), out.data(), order, stream); },
                    .check = [&] { return matches(out, [&](unsigned i) { return in[order.thread_of(i)]; }); }});
  }
};

const Family kFamily(
    {.name = "Coalescing",
     .group = "Memory",
     .explanation =
         "Copies an array while neighbouring threads load or store in order, apart, late or at random. Caches move 32 "
         "bytes at a time and DRAM 64, so a warp that spreads out pays for bytes that it never uses.",
     .tuning_axes = {"stride", "offset"},
     .claims =
         {{.taught =
               "Memory moves 128 bytes at a time. A stride of 32 floats would then take twice as long as one of 16.",
           .row = "Coalescing<float>/Strided/stride:32",
           .over = "Coalescing<float>/Strided/stride:16",
           .low = 1.75,
           .source = source::kClua},
          {.taught = "A misaligned start doubles the transactions of a load, so a copy takes half as long again.",
           .row = "Coalescing<float>/Misaligned/offset:1",
           .over = "Coalescing<float>/Strided/stride:1",
           .low = 1.3,
           .source = source::kOurs}},
     .order = 110,
     .counter = "sectors_per_request",
     .code = code_in("kernels/memory/coalescing.cu", {{"Slow: neighbouring threads read far apart", {"load_strided"}},
                                                      {"Fast: they read side by side", {"copy_in_order"}}})},
    [](Rows& rows) {
      const Axis<unsigned> strides("stride", {1, 2, 4, 8, 16, 32}, {.high = kCount / 2.0, .power_of_two = true});
      const auto add_patterns = [&](auto method, const auto&... op) {
        rows.add("Strided", method, op..., unnamed(Pattern::kStrided), strides);
        rows.add("Misaligned", method, op..., unnamed(Pattern::kMisaligned),
                 Axis<unsigned>("offset", {1, 8}, {.low = 0, .high = kCount - 1}));
        rows.add("Permuted", method, op..., unnamed(Pattern::kPermuted), unnamed(1U));
        rows.add("Random", method, op..., unnamed(Pattern::kRandom), unnamed(1U));
      };
      add_patterns(&Coalescing<float>::loads);
      add_patterns(&Coalescing<float>::stores, FixedAxis{"op", "store"});
      rows.add("Strided", &Coalescing<double>::loads, unnamed(Pattern::kStrided), strides);
    });

}  // namespace
}  // namespace warpmark::coalescing
