// The card's copy engines need memory that the system will not move. Anything else, the driver first copies by CPU
// into a pinned buffer of its own.
#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"
#include "kernels/support/host_array.hpp"

namespace warpmark::host_copy {
namespace {

/// A pageable copy makes the host wait, so it cannot go behind the blocking kernel.
Clock clock_for(HostKind kind) { return kind == HostKind::kPageable ? Clock::kEvents : Clock::kGatedEvents; }

template <HostKind Kind>
struct HostCopy : GpuFixture {
  void to_device(benchmark::State& state, std::size_t bytes) {
    const Random<float> values;
    const HostArray<float> host(Kind, bytes / sizeof(float), values);
    DeviceBuffer<float> device(bytes / sizeof(float));
    measure(state, {.work = Work::moving(bytes),
                    .bound = Bound::kHostToDevice,
                    .clock = clock_for(Kind),
                    .run = [&](cudaStream_t stream) { copy_async(device.view(), host.data(), stream); },
                    .check = [&] { return matches(device, values); }});
  }

  void to_host(benchmark::State& state, std::size_t bytes) {
    const RandomBuffer<float> device(bytes / sizeof(float), {});
    const HostArray<float> host(Kind, device.size());
    measure(state, {.work = Work::moving(bytes),
                    .bound = Bound::kDeviceToHost,
                    .clock = clock_for(Kind),
                    .run = [&](cudaStream_t stream) { copy_async(host.view(), device.data(), stream); },
                    .check = [&] { return host.holds([&](std::size_t i) { return device[i]; }); }});
  }
};

template <HostKind Kind>
void add_kind(Rows& rows, const std::string& variant) {
  const auto sizes = byte_sizes("size", {4 * kKiB, 256 * kKiB, 8 * kMiB, 256 * kMiB}, {.multiple_of = sizeof(float)});
  rows.add(variant, &HostCopy<Kind>::to_device, FixedAxis{"op", "to_device"}, sizes);
  rows.add(variant, &HostCopy<Kind>::to_host, FixedAxis{"op", "to_host"}, sizes);
}

const Family kFamily(
    {.name = "HostCopy",
     .group = "Host and device",
     .explanation = "Copies 4 KiB to 256 MiB each way between the card and four kinds of host memory. The card reaches "
                    "only pinned memory directly, so a pageable copy is first made by the CPU.",
     .claims = {{.taught = "Pinned memory copies faster than pageable.",
                 .row = "HostCopy/Pageable/op:to_device/size:256MiB",
                 .over = "HostCopy/Pinned/op:to_device/size:256MiB",
                 .low = 1.2,
                 .source = source::kRomanenko}},
     .order = 500,
     .code = code_in("bench/transfer/host_copy.cpp",
                     {{"One copy: only the kind of host memory differs", {"to_device"}}})},
    [](Rows& rows) {
      add_kind<HostKind::kPageable>(rows, "Pageable");
      add_kind<HostKind::kPinned>(rows, "Pinned");
      add_kind<HostKind::kRegistered>(rows, "Registered");
      add_kind<HostKind::kWriteCombined>(rows, "WriteCombined");
    });

}  // namespace
}  // namespace warpmark::host_copy
