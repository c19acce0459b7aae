// A job's own time on the card, which leaves out what the launch and the events cost.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/harness/measure/plan.hpp"
#include "bench/harness/measure/samples.hpp"

namespace warpmark {

/// The kernels of one name in a sample.
struct KernelShare {
  std::string name;
  double calls = 0;
  double seconds = 0;  ///< Of all of them.
};

struct KernelTime {
  std::optional<Summary> summary{};    ///< Of a sample. None if the trace cannot tell.
  std::vector<KernelShare> kernels{};  ///< In the order in which they first start.
  std::string note{};                  ///< What must be said beside it, or why there is none.
};

/// Takes samples of its own, since tracing adds to the time between the events. `by_events` is that time, untraced.
KernelTime trace_kernel_time(const Job& job, Plan& plan, const Rig& rig, const Summary& by_events);

}  // namespace warpmark
