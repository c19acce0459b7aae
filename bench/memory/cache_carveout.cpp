#include "kernels/memory/cache_carveout.hpp"

#include <warpmark/warpmark.hpp>

namespace warpmark::cache_carveout {
namespace {

struct Needs {
  std::size_t table_bytes;
  std::size_t shared_bytes;
};

template <Prefer Split>
void lookups(Row& row, Needs needs) {
  const RandomBuffer<float> table(needs.table_bytes / sizeof(float), {.high = 100, .whole = true});
  DeviceBuffer<float> out(4 * resident_threads());
  const auto expected = periodic(kWarpSize, [&](std::size_t lane) {
    double sum = 0;
    for (int n = 0; n < kRowsRead; ++n) sum += table[n * kWarpSize % table.size() + lane];
    return sum;
  });
  row.measure(
      {.work = Work::moving(out.size_bytes() * kRowsRead),
       .run = [&](cudaStream_t stream) { sum_table(Split, table.view(), needs.shared_bytes, out.view(), stream); },
       .check = [&] { return matches(out, expected); }});
}

void add_rows(Rows& rows) {
  const Choice<Needs> needs("needs", {{"l1", {128 * kKiB, kKiB}}, {"shared", {4 * kKiB, 24 * kKiB}}});
  rows.add<float>("PreferL1", lookups<Prefer::kL1>, needs);
  rows.add<float>("PreferShared", lookups<Prefer::kShared>, needs);
}

const Family kFamily(
    {.name = "CacheCarveout",
     .group = "Memory",
     .explanation =
         "Runs a kernel that needs a large L1, and one that needs much shared memory, under each preference. "
         "The two come out of one store, so what one gains the other loses.",
     .claims = {{.taught = "The split between L1 and shared memory matters to a kernel that lives on L1.",
                 .row = "CacheCarveout<float>/PreferShared/needs:l1",
                 .over = "CacheCarveout<float>/PreferL1/needs:l1",
                 .low = 1.1},
                {.taught = "The split matters to a kernel whose occupancy is set by shared memory.",
                 .row = "CacheCarveout<float>/PreferL1/needs:shared",
                 .over = "CacheCarveout<float>/PreferShared/needs:shared",
                 .low = 1.1}}},
    add_rows);

}  // namespace
}  // namespace warpmark::cache_carveout
