#include "kernels/memory/constant_broadcast.hpp"

#include <warpmark/warpmark.hpp>

namespace warpmark::constant_broadcast {
namespace {

template <Source From>
void lookups(Row& row, std::size_t table_bytes, int addresses) {
  const RandomBuffer<float> table(table_bytes / sizeof(float), {.high = 100, .whole = true});
  set_constant_table(table.view());
  DeviceBuffer<float> out(4 * resident_threads());

  const auto expected = periodic(kWarpSize, [&](std::size_t lane) {
    double sum = 0;
    for (int n = 0; n < kPagesRead * kRowsPerPage; ++n) sum += table[n * kWarpSize % table.size() + lane % addresses];
    return sum;
  });
  row.measure({.work = Work::moving(out.size_bytes() * kPagesRead * kRowsPerPage),
               .run = [&](cudaStream_t stream) { sum_column(From, table.view(), addresses, out.view(), stream); },
               .check = [&] { return matches(out, expected); }});
}

void add_rows(Rows& rows) {
  // The cache nearest to a warp holds 2 KiB of constants.
  const auto small = byte_sizes("table", {kKiB});
  const auto large = byte_sizes("table", {32 * kKiB});
  const auto both = byte_sizes("table", {kKiB, 32 * kKiB});
  const Axis ends("addresses", {1, 32});
  rows.add<float>("Registers", lookups<Source::kRegisters>, small, ends);
  rows.add<float>("Constant", lookups<Source::kConstant>, small, Axis("addresses", {1, 2, 4, 8, 16, 32}));
  rows.add<float>("Constant", lookups<Source::kConstant>, large, ends);
  rows.add<float>("Global", lookups<Source::kGlobal>, both, ends);
  rows.add<float>("Shared", lookups<Source::kShared>, both, ends);
}

const Family kFamily(
    {.name = "ConstantBroadcast",
     .group = "Memory",
     .explanation = "Looks values up in constant, global and shared memory, with a warp asking for 1 to 32 addresses. "
                    "The constant cache serves one address at a time, to all the lanes that want it.",
     .claims = {{.taught = "Constant memory is as fast as a register when a warp reads one address.",
                 .row = "ConstantBroadcast<float>/Constant/table:1KiB/addresses:1",
                 .over = "ConstantBroadcast<float>/Registers/table:1KiB/addresses:1",
                 .high = 1.25},
                {.taught = "Different addresses in constant memory are served one after another.",
                 .row = "ConstantBroadcast<float>/Constant/table:1KiB/addresses:32",
                 .over = "ConstantBroadcast<float>/Constant/table:1KiB/addresses:1",
                 .low = 24}}},
    add_rows);

}  // namespace
}  // namespace warpmark::constant_broadcast
