#include "kernels/transfer/zero_copy.hpp"

#include <warpmark/warpmark.hpp>

#include "kernels/support/host_array.hpp"

namespace warpmark::zero_copy {
namespace {

constexpr unsigned kCount = 128 * kMiB / sizeof(float);  // More than L2, which could otherwise keep it between reads.

template <bool Mapped>
void host_data(Row& row, int reads, unsigned stride) {
  const Random<float> values;
  const HostArray host(HostKind::kPinned, kCount, values);
  DeviceBuffer<float> copy(Mapped ? 0 : kCount);
  DeviceBuffer<float> out(kCount);

  const auto run = [&](cudaStream_t stream) {
    if (!Mapped) copy_async(copy.view(), host.data(), stream);
    for (int n = 0; n < reads; ++n) read_all(Mapped ? host.data() : copy.data(), out.view(), stride, stream);
  };
  row.measure({.work = Work::moving(out.size_bytes()), .bound = Bound::kHostToDevice, .run = run, .check = [&] {
                 return matches(out, [&](unsigned i) { return values(element_of(i, stride, kCount)); });
               }});
}

void add_pair(Rows& rows, int reads, unsigned stride) {
  rows.add<float>("CopyThenRun", host_data<false>, Axis("reads", {reads}), Axis("stride", {stride}));
  rows.add<float>("Mapped", host_data<true>, Axis("reads", {reads}), Axis("stride", {stride}));
}

const Family kFamily(
    {.name = "ZeroCopy",
     .group = "Host and device",
     .explanation = "A kernel reads host memory where it lies, or after a copy to the card, once or often, in order or "
                    "with a stride. Mapped memory saves the copy, but every read crosses the link.",
     .claims = {{.taught = "Zero-copy wins when data is touched once, coalesced.",
                 .row = "ZeroCopy<float>/CopyThenRun/reads:1/stride:1",
                 .over = "ZeroCopy<float>/Mapped/reads:1/stride:1",
                 .low = 1},
                {.taught = "Zero-copy loses when data is read again.",
                 .row = "ZeroCopy<float>/Mapped/reads:8/stride:1",
                 .over = "ZeroCopy<float>/CopyThenRun/reads:8/stride:1",
                 .low = 2}}},
    [](Rows& rows) {
      add_pair(rows, 1, 1);
      add_pair(rows, 8, 1);
      add_pair(rows, 1, 8);
    });

}  // namespace
}  // namespace warpmark::zero_copy
