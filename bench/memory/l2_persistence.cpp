#include "kernels/memory/l2_persistence.hpp"

#include <optional>

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"

namespace warpmark::l2_persistence {
namespace {

template <typename T, bool Window>
struct L2Persistence : GpuFixture {
  void adding(benchmark::State& state, Access access, int pct_of_l2) {
    const std::size_t l2_bytes = device_attribute(cudaDevAttrL2CacheSize);
    const RandomBuffer<T> table(l2_bytes * pct_of_l2 / 100 / sizeof(T), {.seed = 1});
    const RandomBuffer<T> in(8 * l2_bytes / sizeof(T), {.seed = 2});
    DeviceBuffer<T> out(in.size());
    std::optional<SetAside> set_aside;
    if (Window) set_aside.emplace(table.size_bytes());
    const auto expected = [&](std::size_t i) {
      const T own = in[i];
      const T entry = table[entry_for(access, i, table.size())];
      return T{own.x + entry.x, own.y + entry.y, own.z + entry.z, own.w + entry.w};
    };
    measure(
        state,
        {.work = Work::moving(2 * in.size_bytes() + table.size_bytes()),
         .bound = Bound::kDramCopy,
         .reuses_on_chip = Window,
         .run = [&](cudaStream_t stream) { add_entries(Window, access, in.data(), table.view(), out.view(), stream); },
         .check = [&] { return matches(out, expected); }});
  }
};

const Family kFamily(
    {.name = "L2Persistence",
     .group = "Memory",
     .explanation = "Adds entries of a table that would fit in L2 to a stream that does not. An access window keeps "
                    "the stream from pushing the table out, which helps most if the table is read in order.",
     .claims = {{.taught =
                     "Keeping a table in L2 makes a kernel that also streams through DRAM up to half as fast again.",
                 .row = "L2Persistence<float4>/Plain/access:in_order/table_pct_of_l2:40",
                 .over = "L2Persistence<float4>/Window/access:in_order/table_pct_of_l2:40",
                 .low = 1.05,
                 .high = 1.55,
                 .source = source::kOurs}},
     .order = 910,
     .counter = "dram_bytes",
     .code = code_in("kernels/memory/l2_persistence.cu",
                     {{"The kernel", {"add_entry"}}, {"The window that its launch gets", {"persisting"}}})},
    [](Rows& rows) {
      const Choice<Access> access("access", {{"in_order", Access::kInOrder}, {"random", Access::kRandom}});
      const Axis table("table_pct_of_l2", {20, 40}, {.high = 800});
      rows.add("Plain", &L2Persistence<float4, false>::adding, access, table);
      rows.add("Window", &L2Persistence<float4, true>::adding, access, table);
    });

}  // namespace
}  // namespace warpmark::l2_persistence
