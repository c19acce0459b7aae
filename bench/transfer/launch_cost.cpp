#include "kernels/transfer/launch_cost.hpp"

#include <warpmark/warpmark.hpp>

namespace warpmark::launch_cost {
namespace {

enum class Method { kSynchronised, kQueued, kGraph, kDriverApi };

struct Kernel {
  int steps;
  int launches;
};

/// The row's time is that of one launch. On the host's clock, it ends when the last call returns.
template <Method How>
void launching(Row& row, Kernel kernel, Clock clock) {
  DeviceBuffer<float> value(1);
  const Launches launches{value.data(), {.steps = kernel.steps}, kernel.launches};
  const auto graph = record_graph(launches);

  const auto run = [&](cudaStream_t stream) {
    if (How == Method::kSynchronised) launch_and_wait_for_each(launches, stream);
    if (How == Method::kQueued) launch_queued(launches, stream);
    if (How == Method::kGraph) cuda_check(cudaGraphLaunch(graph, stream));
    if (How == Method::kDriverApi) launch_by_driver(launches, stream);
  };
  row.measure(
      {.operations = static_cast<double>(kernel.launches),
       .clock = clock,
       .cache = Cache::kWarm,
       .prepare = [&](cudaStream_t stream) { value.zero(stream); },
       .run = run,
       .check = [&] { return close_to("the count of steps", value.to_host()[0], kernel.steps * kernel.launches); }});
}

void add_rows(Rows& rows) {
  const Choice<Kernel> tiny("kernel", {{"tiny", {1, 256}}});
  const Choice<Kernel> lengthy("kernel", {{"long", {200000, 8}}});
  const Choice<Clock> clocks("clock", {{"events", Clock::kEvents}, {"host", Clock::kHost}});
  rows.add("Synchronised", launching<Method::kSynchronised>, tiny, clocks);
  rows.add("Queued", launching<Method::kQueued>, tiny, clocks);
  rows.add("DriverApi", launching<Method::kDriverApi>, tiny, clocks);
  rows.add("Graph", launching<Method::kGraph>, tiny, clocks);
  rows.add("Queued", launching<Method::kQueued>, lengthy, clocks);
}

const Family kFamily(
    {.name = "Launch",
     .group = "Host and device",
     .explanation = "Starts many kernels with a wait after each, queued, through the driver API, and as a graph, timed "
                    "by events and by the host. A launch returns before its kernel has run, so the two clocks differ.",
     .claims = {{.taught = "A launch returns at once, so a CPU timer around it misleads.",
                 .row = "Launch/Queued/kernel:long/clock:events",
                 .over = "Launch/Queued/kernel:long/clock:host",
                 .low = 10}}},
    add_rows);

}  // namespace
}  // namespace warpmark::launch_cost
