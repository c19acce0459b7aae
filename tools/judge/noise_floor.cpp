#include "tools/judge/noise_floor.hpp"

#include <algorithm>
#include <cmath>

namespace warpmark::tools {
namespace {

/// Files of release 1.0 lack `depends_on`, and it is worked out from their other fields.
std::string dependence_of(const Benchmark& row) {
  if (!row.depends_on.empty() || row.clock.empty()) return row.depends_on;
  if (row.clock == "host") return "host";
  constexpr double kFastestLink = 150e9;  // Bytes a second, both ways at once.
  const bool as_slow_as_link =
      row.bound.empty() && row.centre("bytes_per_second").value_or(kFastestLink) < kFastestLink;
  if (row.bound == "host_to_device" || row.bound == "device_to_host" || as_slow_as_link) return "link";
  return row.clock == "events" ? "launches" : "device";
}

}  // namespace

std::optional<double> noise_floor(const Benchmark& benchmark, bool same_machine) {
  constexpr double kShortSeconds = 50e-6;  // Below this, the launch is much of the time.
  const std::string dependence = dependence_of(benchmark);
  if (dependence == "device") return benchmark.centre("real_time").value_or(0) < kShortSeconds ? 0.035 : 0.006;
  if (dependence == "launches") return same_machine ? 0.035 : 0.045;
  if (dependence == "link" || dependence == "host") return same_machine ? 0.06 : kFloorBetweenHosts;
  return std::nullopt;
}

double own_noise(const Benchmark& benchmark) {
  constexpr double kQuartilesApart = 1.35;  // In standard deviations.
  constexpr double kMostIndependent = 10;   // Samples are too close in time to count for more.
  const double samples = benchmark.centre("samples").value_or(benchmark.centre("iterations").value_or(1));
  const double spread = std::clamp(benchmark.centre("noise_pct").value_or(0) / 100, 0.0, 10.0);
  return spread / kQuartilesApart / std::sqrt(std::clamp(samples, 1.0, kMostIndependent));
}

}  // namespace warpmark::tools
