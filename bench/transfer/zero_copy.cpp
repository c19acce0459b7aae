#include "kernels/transfer/zero_copy.hpp"

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"
#include "kernels/support/busy_work.hpp"
#include "kernels/support/host_array.hpp"

namespace warpmark::zero_copy {
namespace {

template <typename T, bool Mapped, HostKind Kind = HostKind::kPinned>
struct ZeroCopy : GpuFixture {
  void host_data(benchmark::State& state, int reads, unsigned stride) {
    constexpr unsigned kCount = 128 * kMiB / sizeof(T);  // More than L2, which could otherwise keep it between reads.
    const Random<T> values;
    const HostArray<T> host(Kind, kCount, values);
    DeviceBuffer<T> copy(Mapped ? 0 : kCount);
    DeviceBuffer<T> out(kCount);

    const Reads<T> job{host.data(), out.view(), stride, reads};
    const auto run = [&](cudaStream_t on) { Mapped ? read_in_place(job, on) : copy_then_read(job, copy.view(), on); };
    const auto check = [&] { return matches(out, [&](unsigned i) { return values(element_of(i, stride, kCount)); }); };
    measure(state, {.work = Work::moving(out.size_bytes()), .bound = Bound::kHostToDevice, .run = run, .check = check});
  }

  /// The result goes to the host too.
  void there_and_back(benchmark::State& state) {
    constexpr BusyWork kAddOne{.steps = 1};
    const Random<T> values{.high = 100, .whole = true};
    const HostArray<T> in(Kind, 128 * kMiB / sizeof(T), values);
    const HostArray<T> out(Kind, in.view().size);
    DeviceBuffer<T> copy(Mapped ? 0 : in.view().size);
    const auto run = [&](cudaStream_t stream) {
      if (Mapped) return run_busy_work(in.data(), out.view(), kAddOne, stream);
      copy_async(copy.view(), in.data(), stream);
      run_busy_work(copy.data(), copy.view(), kAddOne, stream);
      copy_async(out.view(), copy.data(), stream);
    };
    measure(state, {.work = Work::moving(2 * in.view().size_bytes()),
                    .run = run,
                    .check = [&] { return out.holds([&](std::size_t i) { return values(i) + 1; }); },
                    .crosses_link = true});
  }
};

template <typename T>
void add_pair(Rows& rows, int times, int apart) {
  const Axis reads("reads", {times}, {.high = 256});
  const Axis stride("stride", {apart}, {.high = 1024, .power_of_two = true});
  rows.add("CopyThenRun", &ZeroCopy<T, false>::host_data, reads, stride);
  rows.add("Mapped", &ZeroCopy<T, true>::host_data, reads, stride);
  if (times == 1 && apart == 1)
    rows.add("Registered", &ZeroCopy<T, true, HostKind::kRegistered>::host_data, reads, stride);
}

const Family kFamily(
    {.name = "ZeroCopy",
     .group = "Host and device",
     .explanation = "A kernel reads host memory where it lies, or after a copy to the card, once or often, in order or "
                    "with a stride. Mapped memory saves the copy, but every read crosses the link.",
     .claims = {{.taught = "Data that is read once, coalesced, costs little more by zero-copy than by a copy.",
                 .row = "ZeroCopy<float>/CopyThenRun/reads:1/stride:1",
                 .over = "ZeroCopy<float>/Mapped/reads:1/stride:1",
                 .low = 0.85,
                 .source = source::kOurs},
                {.taught = "Zero-copy loses when data is read again.",
                 .row = "ZeroCopy<float>/Mapped/reads:8/stride:1",
                 .over = "ZeroCopy<float>/CopyThenRun/reads:8/stride:1",
                 .low = 2,
                 .source = source::kOurs},
                {.taught = "Mapped input and output use the link both ways at once, and are at least a fifth faster.",
                 .row = "ZeroCopy<float>/CopyThenRun/output:host",
                 .over = "ZeroCopy<float>/Mapped/output:host",
                 .low = 1.2,
                 .judges_host = true,
                 .source = source::kOurs}},
     .order = 540,
     .counter = "dram_bytes",
     .code = code_in("kernels/transfer/zero_copy.cu",
                     {{"Faster for data that is read again", {"copy_then_read"}},
                      {"Faster for data that is read once, in order", {"read_in_place"}}})},
    [](Rows& rows) {
      add_pair<float>(rows, 1, 1);
      add_pair<float>(rows, 8, 1);
      add_pair<float>(rows, 1, 8);
      add_pair<double>(rows, 1, 1);
      rows.add("CopyThenRun", &ZeroCopy<float, false>::there_and_back, FixedAxis{"output", "host"});
      rows.add("Mapped", &ZeroCopy<float, true>::there_and_back, FixedAxis{"output", "host"});
    });

}  // namespace
}  // namespace warpmark::zero_copy
