#include "kernels/transfer/residency.hpp"

#include <algorithm>

#include <warpmark/warpmark.hpp>

#include "kernels/support/busy_work.hpp"
#include "kernels/support/host_array.hpp"

namespace warpmark::residency {
namespace {

constexpr BusyWork kAddOne{.steps = 1};
constexpr Random<float> kValues{.high = 100, .whole = true};

/// A parallel step, the barely parallel one, and a parallel step again.
template <bool RoundTrip>
void three_steps(Row& row) {
  const RandomBuffer<float> in(4 * kMiB / sizeof(float), kValues);
  DeviceBuffer<float> values(in.size());
  const HostArray host(HostKind::kPinned, in.size());

  const auto run = [&](cudaStream_t stream) {
    run_busy_work(in.data(), values.view(), kAddOne, stream);
    if (RoundTrip) {
      copy_async(host.view(), values.data(), stream);
      cuda_check(cudaStreamSynchronize(stream));
      running_sums_on_host(host.view());
      copy_async(values.view(), host.data(), stream);
    } else {
      running_sums_on_card(values.view(), stream);
    }
    run_busy_work(values.data(), values.view(), kAddOne, stream);
  };
  const auto check = [&] {
    std::vector<double> sums(in.size());
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = in[i] + 1 + (i < kColumns ? 0 : sums[i - kColumns]);
    return matches(values, [&](std::size_t i) { return sums[i] + 1; });
  };
  row.measure({.clock = Clock::kEvents, .run = run, .check = check});
}

constexpr std::size_t kOffloaded = 128 * kMiB / sizeof(float);

float one_more(std::size_t i) { return kValues(i) + 1; }

void on_cpu(Row& row) {
  std::vector<float> in(kOffloaded);
  std::vector<float> out(kOffloaded);
  for (std::size_t i = 0; i < kOffloaded; ++i) in[i] = kValues(i);
  row.measure(
      {.work = Work::moving(2 * kOffloaded * sizeof(float)),
       .note = "one core",
       .run = [&](cudaStream_t) { std::transform(in.begin(), in.end(), out.begin(), [](float x) { return x + 1; }); },
       .check = [&] { return matches_on_host(out.data(), out.size(), one_more); }});
}

/// The speed-up that is quoted leaves the transfers out. The one that a program gets does not.
template <bool WithTransfers>
void offloaded(Row& row) {
  const HostArray host_in(HostKind::kPinned, kOffloaded, kValues);
  const HostArray host_out(HostKind::kPinned, kOffloaded);
  DeviceBuffer<float> values(kOffloaded);
  const auto copy_in = [&](cudaStream_t stream) { copy_async(values.view(), host_in.data(), stream); };

  const auto run = [&](cudaStream_t stream) {
    if (WithTransfers) copy_in(stream);
    run_busy_work(values.data(), values.view(), kAddOne, stream);
    if (WithTransfers) copy_async(host_out.view(), values.data(), stream);
  };
  row.measure({.work = Work::moving(2 * values.size_bytes()),
               .prepare = WithTransfers ? std::function<void(cudaStream_t)>() : copy_in,
               .run = run,
               .check = [&] { return WithTransfers ? host_out.holds(one_more) : matches(values, one_more); }});
}

void add_rows(Rows& rows) {
  rows.add<float>("OnDevice/op:serial_step", three_steps<false>);
  rows.add<float>("RoundTrip/op:serial_step", three_steps<true>);
  rows.add_cpu<float>("Cpu/op:offload", on_cpu);
  rows.add<float>("KernelOnly/op:offload", offloaded<false>);
  rows.add<float>("WithTransfers/op:offload", offloaded<true>);
}

const Family kFamily(
    {.name = "Residency",
     .group = "Host and device",
     .explanation =
         "Does a barely parallel step on the card or by a round trip to the host, and offloads a light one "
         "with and without its transfers. The link is so much slower than either memory that it often decides.",
     .claims = {{.taught = "Keep data on the device, even for a step that is barely parallel.",
                 .row = "Residency<float>/RoundTrip/op:serial_step",
                 .over = "Residency<float>/OnDevice/op:serial_step",
                 .low = 1},
                {.taught = "The transfers take most of a light kernel's speed-up.",
                 .row = "Residency<float>/WithTransfers/op:offload",
                 .over = "Residency<float>/KernelOnly/op:offload",
                 .low = 5}}},
    add_rows);

}  // namespace
}  // namespace warpmark::residency
