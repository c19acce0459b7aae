#include "kernels/transfer/zero_copy.hpp"

#include <warpmark/warpmark.hpp>

#include "kernels/support/host_array.hpp"

namespace warpmark::zero_copy {
namespace {

template <typename T, bool Mapped>
struct ZeroCopy : GpuFixture {
  void host_data(benchmark::State& state, int reads, unsigned stride) {
    constexpr unsigned kCount = 128 * kMiB / sizeof(T);  // More than L2, which could otherwise keep it between reads.
    const Random<T> values;
    const HostArray<T> host(HostKind::kPinned, kCount, values);
    DeviceBuffer<T> copy(Mapped ? 0 : kCount);
    DeviceBuffer<T> out(kCount);

    const auto run = [&](cudaStream_t stream) {
      if (!Mapped) copy_async(copy.view(), host.data(), stream);
      for (int n = 0; n < reads; ++n) read_all(Mapped ? host.data() : copy.data(), out.view(), stride, stream);
    };
    const auto check = [&] { return matches(out, [&](unsigned i) { return values(element_of(i, stride, kCount)); }); };
    measure(state, {.work = Work::moving(out.size_bytes()), .bound = Bound::kHostToDevice, .run = run, .check = check});
  }
};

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
      for (const auto& [reads, stride] : {std::pair{1, 1}, {8, 1}, {1, 8}}) {
        rows.add("CopyThenRun", &ZeroCopy<float, false>::host_data, Axis("reads", {reads}), Axis("stride", {stride}));
        rows.add("Mapped", &ZeroCopy<float, true>::host_data, Axis("reads", {reads}), Axis("stride", {stride}));
      }
      rows.add("CopyThenRun", &ZeroCopy<double, false>::host_data, Axis("reads", {1}), Axis("stride", {1}));
      rows.add("Mapped", &ZeroCopy<double, true>::host_data, Axis("reads", {1}), Axis("stride", {1}));
    });

}  // namespace
}  // namespace warpmark::zero_copy
