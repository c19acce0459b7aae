// The link has separate lanes for each direction. With a copy engine and a stream for each, both can be busy at once.
#include <warpmark/warpmark.hpp>

#include "bench/teaching.hpp"
#include "kernels/support/host_array.hpp"
#include "kernels/support/stream_group.hpp"

namespace warpmark::bidirectional {
namespace {

template <int Streams>
struct Bidirectional : GpuFixture {
  void both_ways(benchmark::State& state, std::size_t bytes) {
    const Random<float> upward{.seed = 1};
    const HostArray<float> host_source(HostKind::kPinned, bytes / sizeof(float), upward);
    DeviceBuffer<float> device_target(bytes / sizeof(float));
    const RandomBuffer<float> device_source(bytes / sizeof(float), {.seed = 2});
    const HostArray<float> host_target(HostKind::kPinned, bytes / sizeof(float));
    const StreamGroup streams(Streams);

    const auto copies = [&] {
      copy_async(device_target.view(), host_source.data(), streams[0]);
      copy_async(host_target.view(), device_source.data(), streams[1]);
    };
    const auto check = [&] {
      return matches(device_target, upward) & host_target.holds([&](std::size_t i) { return device_source[i]; });
    };
    measure(state, {.work = Work::moving(2 * bytes),
                    .run = [&](cudaStream_t stream) { streams.branch_from(stream, copies); },
                    .check = check,
                    .crosses_link = true});
  }
};

const Family kFamily(
    {.name = "Bidirectional",
     .group = "Host and device",
     .explanation = "Copies to the card and from it, one after the other and both at once. The link carries both "
                    "directions together if each has a stream and a copy engine.",
     .claims = {{.taught = "Pinned copies to the card and from it can run at the same time.",
                 .row = "Bidirectional/InTurn/size:256MiB",
                 .over = "Bidirectional/AtOnce/size:256MiB",
                 .low = 1.1,
                 .judges_host = true,
                 .source = source::kStringhini}},
     .order = 530,
     .code = code_in("bench/transfer/bidirectional.cpp", {{"Slow on one stream, fast on two", {"both_ways"}}})},
    [](Rows& rows) {
      const auto size = byte_sizes("size", {256 * kMiB}, {.multiple_of = sizeof(float)});
      rows.add("InTurn", &Bidirectional<1>::both_ways, size);
      rows.add("AtOnce", &Bidirectional<2>::both_ways, size);
    });

}  // namespace
}  // namespace warpmark::bidirectional
