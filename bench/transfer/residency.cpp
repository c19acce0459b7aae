#include "kernels/transfer/residency.hpp"

#include <algorithm>

#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"
#include "kernels/support/busy_work.hpp"
#include "kernels/support/host_array.hpp"

namespace warpmark::residency {
namespace {

constexpr BusyWork kAddOne{.steps = 1};

template <typename T>
struct Residency : GpuFixture {
  static constexpr std::size_t kOffloaded = 128 * kMiB / sizeof(T);
  static constexpr Random<T> kValues{.high = 100, .whole = true};
  static T one_more(std::size_t i) { return kValues(i) + 1; }

  /// A parallel step, the barely parallel one, and a parallel step again.
  void three_steps(benchmark::State& state, bool round_trip) {
    const RandomBuffer<T> in(4 * kMiB / sizeof(T), kValues);
    DeviceBuffer<T> values(in.size());
    const HostArray<T> host(HostKind::kPinned, in.size());

    const auto run = [&](cudaStream_t stream) {
      run_busy_work(in.data(), values.view(), kAddOne, stream);
      if (round_trip) {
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
    measure(state, {.clock = Clock::kEvents, .run = run, .check = check, .crosses_link = round_trip});
  }

  void on_cpu(benchmark::State& state) {
    std::vector<T> in(kOffloaded);
    std::vector<T> out(kOffloaded);
    for (std::size_t i = 0; i < kOffloaded; ++i) in[i] = kValues(i);
    measure(state,
            {.work = Work::moving(2 * kOffloaded * sizeof(T)),
             .note = "one core",
             .run = [&](cudaStream_t) { std::transform(in.begin(), in.end(), out.begin(), [](T x) { return x + 1; }); },
             .check = [&] { return matches_on_host(out.data(), out.size(), one_more); }});
  }

  /// The speed-up that is quoted leaves the transfers out. The one that a program gets does not.
  void offloaded(benchmark::State& state, bool with_transfers) {
    const HostArray<T> host_in(HostKind::kPinned, kOffloaded, kValues);
    const HostArray<T> host_out(HostKind::kPinned, kOffloaded);
    DeviceBuffer<T> values(kOffloaded);
    const auto copy_in = [&](cudaStream_t stream) { copy_async(values.view(), host_in.data(), stream); };

    const auto run = [&](cudaStream_t stream) {
      if (with_transfers) copy_in(stream);
      run_busy_work(values.data(), values.view(), kAddOne, stream);
      if (with_transfers) copy_async(host_out.view(), values.data(), stream);
    };
    measure(state, {.work = Work::moving(2 * values.size_bytes()),
                    .prepare = with_transfers ? std::function<void(cudaStream_t)>() : copy_in,
                    .run = run,
                    .check = [&] { return with_transfers ? host_out.holds(one_more) : matches(values, one_more); },
                    .crosses_link = with_transfers});
  }
};

const Family kFamily(
    {.name = "Residency",
     .group = "Host and device",
     .explanation =
         "Does a barely parallel step on the card or by a round trip to the host, and offloads a light one "
         "with and without its transfers. The link is so much slower than either memory that it often decides.",
     .claims = {{.taught = "Keep data on the device, even for a step that is barely parallel.",
                 .row = "Residency<float>/RoundTrip/op:serial_step",
                 .over = "Residency<float>/OnDevice/op:serial_step",
                 .low = 1,
                 .source = source::kRomanenko},
                {.taught = "The transfers take most of a light kernel's speed-up.",
                 .row = "Residency<float>/WithTransfers/op:offload",
                 .over = "Residency<float>/KernelOnly/op:offload",
                 .low = 5,
                 .source = source::kOurs}},
     .order = 590,
     .code = code_in("kernels/transfer/residency.cu", {{"A step that only two warps can share", {"running_sums"}}})},
    [](Rows& rows) {
      const FixedAxis serial_step{"op", "serial_step"};
      const FixedAxis offload{"op", "offload"};
      rows.add("OnDevice", &Residency<float>::three_steps, serial_step, unnamed(false));
      rows.add("RoundTrip", &Residency<float>::three_steps, serial_step, unnamed(true));
      rows.add_cpu("Cpu", &Residency<float>::on_cpu, offload);
      rows.add("KernelOnly", &Residency<float>::offloaded, offload, unnamed(false));
      rows.add("WithTransfers", &Residency<float>::offloaded, offload, unnamed(true));
    });

}  // namespace
}  // namespace warpmark::residency
