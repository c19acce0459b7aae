#include "kernels/memory/coalescing.hpp"

#include <warpmark/warpmark.hpp>

namespace warpmark::coalescing {
namespace {

template <typename T, Pattern Kind>
void loads(Row& row, unsigned step) {
  const Order order(Kind, step);
  const RandomBuffer<T> in(kCount, {});
  DeviceBuffer<T> out(kCount);
  row.measure({.work = Work::moving(2 * out.size_bytes()),
               .bound = Bound::kDramCopy,
               .run = [&](cudaStream_t stream) { gather(in.data(), out.data(), order, stream); },
               .check = [&] { return matches(out, [&](unsigned i) { return in[order.element_of(i)]; }); }});
}

template <typename T, Pattern Kind>
void stores(Row& row, unsigned step) {
  const Order order(Kind, step);
  const RandomBuffer<T> in(kCount, {});
  DeviceBuffer<T> out(kCount);
  row.measure({.work = Work::moving(2 * out.size_bytes()),
               .bound = Bound::kDramCopy,
               .run = [&](cudaStream_t stream) { scatter(in.data(), out.data(), order, stream); },
               .check = [&] { return matches(out, [&](unsigned i) { return in[order.thread_of(i)]; }); }});
}

void add_rows(Rows& rows) {
  const Axis<unsigned> strides("stride", {1, 2, 4, 8, 16, 32});
  rows.add<float>("Strided", loads<float, Pattern::kStrided>, strides);
  rows.add<float>("Misaligned", loads<float, Pattern::kMisaligned>, Axis<unsigned>("offset", {1, 8}));
  rows.add<float>("Permuted", [](Row& row) { loads<float, Pattern::kPermuted>(row, 1); });
  rows.add<float>("Random", [](Row& row) { loads<float, Pattern::kRandom>(row, 1); });
  rows.add<float>("Strided/op:store", stores<float, Pattern::kStrided>, strides);
  rows.add<float>("Misaligned/op:store", stores<float, Pattern::kMisaligned>, Axis<unsigned>("offset", {1, 8}));
  rows.add<float>("Permuted/op:store", [](Row& row) { stores<float, Pattern::kPermuted>(row, 1); });
  rows.add<float>("Random/op:store", [](Row& row) { stores<float, Pattern::kRandom>(row, 1); });
  rows.add<double>("Strided", loads<double, Pattern::kStrided>, strides);
}

const Family kFamily(
    {.name = "Coalescing",
     .group = "Memory",
     .explanation = "Copies an array while neighbouring threads load or store in order, apart, late or at random. "
                    "Memory moves in whole sectors, so a warp that spreads out pays for bytes that it never uses.",
     .tuning_axes = {"stride", "offset"},
     .claims = {{.taught = "Memory moves in 128-byte transactions, so a stride of 32 floats multiplies the cost of "
                           "loads by 32, and that of a copy by 16.",
                 .row = "Coalescing<float>/Strided/stride:32",
                 .over = "Coalescing<float>/Strided/stride:1",
                 .low = 12},
                {.taught = "A misaligned start doubles the transactions of a load, so a copy takes half as long again.",
                 .row = "Coalescing<float>/Misaligned/offset:1",
                 .over = "Coalescing<float>/Strided/stride:1",
                 .low = 1.3}}},
    add_rows);

}  // namespace
}  // namespace warpmark::coalescing
