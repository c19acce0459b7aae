#include "kernels/memory/local_memory.hpp"

#include <array>

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::local_memory {
namespace {

template <typename T, Home Where>
struct LocalMemory : GpuFixture {
  void arrays(benchmark::State& state) {
    DeviceBuffer<T> out(4 * resident_threads());
    DeviceBuffer<T> scratch(Where == Home::kGlobal ? out.size() * kValues : 0);
    const auto expected = periodic(kKinds, [](unsigned thread) { return smooth(std::array<T, kValues>{}, thread, 1); });
    measure(state, {.work = Work::computing(out.size() * 2 * (kRounds * (kValues - 1) + kValues)),
                    .bound = Where == Home::kRegisters ? kFmaBound<T> : Bound::kNone,
                    .run = [&](cudaStream_t stream) { smooth_arrays(Where, out.view(), scratch.data(), stream); },
                    .check = [&] { return matches(out, expected, {.relative = 1e-5}); }});
  }
};

const Family kFamily(
    {.name = "LocalMemory",
     .group = "Memory",
     .explanation = "Each thread works on an array of its own, which is in registers, partly spilled, in local memory "
                    "or in global memory. Local memory is private in name only: it lies in DRAM, behind the caches.",
     .claims = {{.taught = "Local memory is as slow as global memory.",
                 .row = "LocalMemory<float>/Indexed",
                 .over = "LocalMemory<float>/Global",
                 .low = 0.75,
                 .high = 1.33,
                 .source = source::kClua},
                {.taught = "A spill is the worst penalty.",
                 .row = "LocalMemory<float>/Spilled",
                 .over = "LocalMemory<float>/Registers",
                 .low = 2,
                 .source = source::kSlides}},
     .order = 200,
     .counter = "local_memory_bytes",
     .code = code_in("kernels/memory/local_memory.cu",
                     {{"Slow: indices that are known only at run time", {"variable_indices"}},
                      {"Fast, unless the register cap makes it spill", {"fixed_indices"}}})},
    [](Rows& rows) {
      rows.add("Registers", &LocalMemory<float, Home::kRegisters>::arrays);
      rows.add("Spilled", &LocalMemory<float, Home::kSpilled>::arrays);
      rows.add("Indexed", &LocalMemory<float, Home::kIndexed>::arrays);
      rows.add("Global", &LocalMemory<float, Home::kGlobal>::arrays);
    });

}  // namespace
}  // namespace warpmark::local_memory
