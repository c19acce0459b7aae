#include "kernels/memory/local_memory.hpp"

#include <array>

#include <warpmark/warpmark.hpp>

namespace warpmark::local_memory {
namespace {

template <Home Where>
void arrays(Row& row) {
  DeviceBuffer<float> out(4 * resident_threads());
  DeviceBuffer<float> scratch(Where == Home::kGlobal ? out.size() * kValues : 0);
  const auto expected =
      periodic(kKinds, [](unsigned thread) { return smooth(std::array<float, kValues>{}, thread, 1); });
  row.measure({.work = Work::computing(out.size() * 2 * (kRounds * (kValues - 1) + kValues)),
               .bound = Bound::kFmaFloat,
               .run = [&](cudaStream_t stream) { smooth_arrays(Where, out.view(), scratch.data(), stream); },
               .check = [&] { return matches(out, expected, {.relative = 1e-5}); }});
}

void add_rows(Rows& rows) {
  rows.add<float>("Registers", arrays<Home::kRegisters>);
  rows.add<float>("Spilled", arrays<Home::kSpilled>);
  rows.add<float>("Indexed", arrays<Home::kIndexed>);
  rows.add<float>("Global", arrays<Home::kGlobal>);
}

const Family kFamily(
    {.name = "LocalMemory",
     .group = "Memory",
     .explanation = "Each thread works on an array of its own, which is in registers, partly spilled, in local memory "
                    "or in global memory. Local memory is private in name only: it lies in DRAM, behind the caches.",
     .claims = {{.taught = "Local memory is as slow as global memory.",
                 .row = "LocalMemory<float>/Indexed",
                 .over = "LocalMemory<float>/Global",
                 .low = 0.75,
                 .high = 1.33}}},
    add_rows);

}  // namespace
}  // namespace warpmark::local_memory
