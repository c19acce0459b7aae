#include "kernels/algorithms/sort.hpp"

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::sort {
namespace {

constexpr Random<unsigned> kKeys{.low = 0, .high = ~0U};

/// By CUB, whose result is checked on the host once.
DeviceBuffer<unsigned> sorted_keys(std::size_t count) {
  require_host_memory(static_cast<double>(count * sizeof(unsigned)));
  const RandomBuffer<unsigned> in(count, kKeys);
  DeviceBuffer<unsigned> sorted(count);
  Workspaces workspaces;
  ascending(Method::kCub, in.view(), sorted.data(), workspaces, nullptr);
  require_right(is_sorted_from(sorted.to_host(), kKeys));
  return sorted;
}

template <typename T, Method How>
struct Sort : GpuFixture {
  void sorting(benchmark::State& state, std::size_t bytes) {
    const DeviceBuffer<T>& expected = cached_reference(sorted_keys, bytes / sizeof(T));
    const RandomBuffer<T> in(expected.size(), kKeys);
    DeviceBuffer<T> out(in.size());
    Workspaces workspaces;
    const double seconds =
        measure(state, {.work = Work::moving(2 * bytes),
                        .run = [&](cudaStream_t stream) { ascending(How, in.view(), out.data(), workspaces, stream); },
                        .check = [&] { return matches(out, expected); }});
    state.counters["keys_per_second"] = static_cast<double>(in.size()) / seconds;
  }
};

const Family kFamily(
    {.name = "Sort",
     .group = "Algorithms",
     .explanation =
         "Sorts random 32-bit keys by a bitonic network, by a radix sort, and by CUB. The network's passes over "
         "memory grow with the number of keys, and the radix sort's do not.",
     .claims = {{.taught = "A radix sort beats a bitonic network on large arrays.",
                 .row = "Sort<uint32>/Bitonic/size:1GiB",
                 .over = "Sort<uint32>/Radix/size:1GiB",
                 .low = 2,
                 .source = source::kOurs}},
     .order = 870,
     .counter = "dram_bytes",
     .code = code_in("kernels/algorithms/sort.cu", {{"Slow: a pass for each far step", {"compare", "bitonic_sort"}},
                                                    {"Fast: a pass for each byte",
                                                     {"count_digits", "radix_sort"},
                                                     "kernels/algorithms/sort_radix.cu"}})},
    [](Rows& rows) {
      const auto size = byte_sizes("size", {16 * kKiB, kGiB}, {.high = 4 * kGiB, .multiple_of = sizeof(unsigned)});
      rows.add("Bitonic", &Sort<unsigned, Method::kBitonic>::sorting, size);
      rows.add("Radix", &Sort<unsigned, Method::kRadix>::sorting, size);
      rows.add("Cub", &Sort<unsigned, Method::kCub>::sorting, size);
    });

}  // namespace
}  // namespace warpmark::sort
