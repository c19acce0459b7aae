#include "kernels/memory/constant_broadcast.hpp"

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::constant_broadcast {
namespace {

template <typename T, Source From = Source::kConstant>
struct ConstantBroadcast : GpuFixture {
  void lookups(benchmark::State& state, std::size_t table_bytes, int addresses) {
    const RandomBuffer<T> table(table_bytes / sizeof(T), {.high = 100, .whole = true});
    set_constant_table(table.view());
    DeviceBuffer<T> out(4 * resident_threads());
    const auto expected = periodic(kWarpSize, [&](std::size_t lane) {
      double sum = 0;
      for (int n = 0; n < kReads; ++n) sum += table[n * kWarpSize % table.size() + lane % addresses];
      return sum;
    });
    measure(state, {.work = Work::moving(out.size_bytes() * kReads),
                    .run = [&](cudaStream_t on) { sum_column(From, table.view(), addresses, out.view(), on); },
                    .check = [&] { return matches(out, expected); }});
  }

  void fixed_lookups(benchmark::State& state, std::size_t table_bytes) {
    const RandomBuffer<T> table(table_bytes / sizeof(T), {.high = 100, .whole = true});
    set_constant_table(table.view());
    DeviceBuffer<T> out(4 * resident_threads());
    double sum = 0;
    for (int n = 0; n < kReads; ++n) sum += table[n % kPageWords];
    const auto expected = [&](std::size_t i) { return static_cast<double>(i % kWarpSize) + sum; };
    measure(state, {.work = Work::moving(out.size_bytes() * kReads),
                    .run = [&](cudaStream_t on) { sum_at_fixed_indices(out.view(), on); },
                    .check = [&] { return matches(out, expected); }});
  }

  void uniform_lookups(benchmark::State& state, std::size_t table_bytes) {
    const RandomBuffer<T> table(table_bytes / sizeof(T), {.high = 100, .whole = true});
    set_constant_table(table.view());
    DeviceBuffer<T> out(4 * resident_threads());
    const auto of_block = periodic(ceil_div<std::size_t>(table.size(), kReads), [&](std::size_t block) {
      double sum = 0;
      for (int n = 0; n < kReads; ++n) sum += table[(block * kReads + n) % table.size()];
      return sum;
    });
    const auto expected = [&](std::size_t i) {
      return static_cast<double>(i % kWarpSize) + of_block(i / kBlockThreads);
    };
    measure(state, {.work = Work::moving(out.size_bytes() * kReads),
                    .run = [&](cudaStream_t on) { sum_uniformly(static_cast<int>(table.size()), out.view(), on); },
                    .check = [&] { return matches(out, expected); }});
  }
};

template <typename T>
void add_rows(Rows& rows) {
  constexpr std::size_t kPage = kPageWords * sizeof(T);  // The nearest cache holds 2 KiB of constants.
  const AxisLimits pages{.low = kPage, .high = kLargestTableBytes, .power_of_two = true};
  const AxisLimits lanes{.high = kWarpSize};
  const auto small = byte_sizes("table", {kPage}, pages);
  const auto both = byte_sizes("table", {kPage, kLargestTableBytes}, pages);
  const Axis ends("addresses", {1, 32}, lanes);
  const auto one_page = byte_sizes("table", {kPage}, {.low = kPage, .high = kPage});
  rows.add("Registers", &ConstantBroadcast<T, Source::kRegisters>::lookups, one_page, ends);
  rows.add("Constant", &ConstantBroadcast<T>::lookups, small, Axis("addresses", {1, 2, 4, 8, 16, 32}, lanes));
  rows.add("Constant", &ConstantBroadcast<T>::lookups, byte_sizes("table", {kLargestTableBytes}, pages), ends);
  rows.add("Global", &ConstantBroadcast<T, Source::kGlobal>::lookups, both, ends);
  rows.add("Shared", &ConstantBroadcast<T, Source::kShared>::lookups, both, ends);
  rows.add("FixedIndex", &ConstantBroadcast<T>::fixed_lookups, one_page, FixedAxis{"addresses", "1"});
  rows.add("UniformIndex", &ConstantBroadcast<T>::uniform_lookups,
           byte_sizes("table", {kPage, 8 * kKiB, kLargestTableBytes}, pages), FixedAxis{"addresses", "1"});
}

const Family kFamily(
    {.name = "ConstantBroadcast",
     .group = "Memory",
     .explanation = "Looks values up in constant, global and shared memory, with a warp asking for 1 to 32 addresses. "
                    "The constant cache serves one address at a time, to all the lanes that want it.",
     .claims = {{.taught = "Constant memory is as fast as a register when the compiler knows the address.",
                 .row = "ConstantBroadcast<float>/FixedIndex/table:1KiB/addresses:1",
                 .over = "ConstantBroadcast<float>/Registers/table:1KiB/addresses:1",
                 .high = 1.1,
                 .source = source::kOurs},
                {.taught = "Constant memory is very expensive unless all threads read one address.",
                 .row = "ConstantBroadcast<float>/Constant/table:1KiB/addresses:32",
                 .over = "ConstantBroadcast<float>/Constant/table:1KiB/addresses:1",
                 .low = 4,
                 .source = source::kSlides},
                {.taught = "The constant cache holds about 8 KB: a table of that size is as fast as a small one.",
                 .row = "ConstantBroadcast<float>/UniformIndex/table:8KiB/addresses:1",
                 .over = "ConstantBroadcast<float>/UniformIndex/table:1KiB/addresses:1",
                 .high = 1.25,
                 .source = source::kSlides}},
     .order = 190,
     .counter = "constant_requests",
     .code = code_in("kernels/memory/constant_broadcast.cu",
                     {{"Slow: each lane has an index of its own", {"sum_by_lane"}},
                      {"Fast: one index for the whole warp", {"sum_fixed", "sum_uniform"}}})},
    add_rows<float>, add_rows<double>);

}  // namespace
}  // namespace warpmark::constant_broadcast
