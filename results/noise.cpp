#include "results/noise.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace warpmark {

std::string dependence_of(const Row& row) {
  if (!row.depends_on.empty() || row.clock.empty()) return row.depends_on;
  if (row.clock == "host") return "host";
  constexpr double kFastestLink = 150e9;  // Bytes a second, both ways at once.
  const bool as_slow_as_link =
      row.bound.empty() && row.centre("bytes_per_second").value_or(kFastestLink) < kFastestLink;
  if (row.bound == "host_to_device" || row.bound == "device_to_host" || as_slow_as_link) return "link";
  return row.clock == "events" ? "launches" : "device";
}

std::optional<double> noise_floor(const Row& row, Machines machines, double operations) {
  constexpr double kShortSeconds = 50e-6;  // Below this, the launch is much of the time.
  const std::string kind = dependence_of(row);
  constexpr double kWithBoostClock = 0.02;  // Assumed: such a clock moves in steps of under 1%, with the temperature.
  const double seconds = row.centre("real_time").value_or(0);
  const bool is_short = operations * seconds < kShortSeconds;
  const bool has_launch = row.centre(kKernelTime).value_or(seconds) >= seconds;
  if (kind == "device" && is_short && has_launch) return 0.035;
  if (kind == "device" && machines.have_other_cards) return kWithBoostClock;
  if (kind == "device") return is_short ? 0.01 : 0.006;
  constexpr double kLaunchBoundSeconds = 100e-6;  // Below this, the card mostly waits for the host's next launch.
  if (kind == "launches" && machines.are_virtual && seconds < kLaunchBoundSeconds) return kFloorBetweenHosts;
  if (kind == "launches") return machines.are_same ? 0.035 : 0.045;
  if (kind != "link" && kind != "host") return std::nullopt;
  // A virtual machine shares its cores, so its host rows move as much as they do between two machines.
  return machines.are_same && !(machines.are_virtual && kind == "host") ? 0.06 : kFloorBetweenHosts;
}

std::optional<double> own_noise(const Row& row) {
  constexpr double kQuartilesApart = 1.35;  // In standard deviations.
  constexpr double kMostIndependent = 10;   // Samples are too close in time to count for more.
  const double samples = row.centre("samples").value_or(row.centre("iterations").value_or(1));
  if (const auto spread = row.centre("noise_pct"))
    return std::clamp(*spread / 100, 0.0, 10.0) / kQuartilesApart /
           std::sqrt(std::clamp(samples, 1.0, kMostIndependent));
  const Series* const times = row.series("real_time");
  return times != nullptr && (times->samples.size() > 1 || times->stddev) ? std::optional(0.0) : std::nullopt;
}

bool needs_several_processes(const Row& row, const Metric& metric) {
  const std::string kind = dependence_of(row);
  return (kind == "host" || kind == "link") && (metric.follows_time() || is_time(metric.name));
}

double ordinary_deviation(const Row& row, Machines machines) {
  constexpr double kOfUnknownKind = 0.06;
  if (needs_several_processes(row, Metric())) return std::numbers::sqrt2 * kFloorBetweenHosts;
  const std::optional<double> floor = noise_floor(row, machines);
  return std::numbers::sqrt2 * (floor ? std::hypot(*floor, own_noise(row).value_or(kAssumedNoise)) : kOfUnknownKind);
}

}  // namespace warpmark
