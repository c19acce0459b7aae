// What holds a kernel back, from the card's metrics.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/harness/device/cupti_session.hpp"

namespace warpmark {

struct Limiter {
  /// `DRAM`, `L2`, `L1`, `shared memory`, `arithmetic`, `tensor cores`, `latency` or `launch`.
  std::string name;
  std::string busiest_unit;
  double busy_pct = 0;
  std::string main_stall;  ///< By Nsight Compute's name for it.
  std::string sentence;
};

std::vector<std::string> limiter_metrics();

/// `seconds` is the measured time of the run that gave the `counts`. None if it started no kernel.
/// The `peaks` are the same metrics over a long run: around a short one the card idles, and its clock reads too low.
std::optional<Limiter> find_limiter(const MetricValues& counts, const MetricValues& peaks, double seconds);

}  // namespace warpmark
