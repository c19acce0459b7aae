// How far a row's time moves from one process to the next. docs/compare.md has the measurements behind these figures.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

namespace warpmark {

/// That of a row that depends on the host, between two machines of one kind.
inline constexpr double kFloorBetweenHosts = 0.12;

/// The standard deviation of its logarithm, at the least. None for a row that does not say what it depends on.
inline std::optional<double> noise_floor(const std::string& depends_on, double seconds, bool same_machine) {
  constexpr double kShortSeconds = 50e-6;  // Below this, the launch is much of the time.
  if (depends_on == "device") return seconds < kShortSeconds ? 0.035 : 0.006;
  if (depends_on == "launches") return same_machine ? 0.035 : 0.045;
  if (depends_on == "link" || depends_on == "host") return same_machine ? 0.06 : kFloorBetweenHosts;
  return std::nullopt;
}

/// What the spread of a row's own samples leaves uncertain about their mean.
inline double own_noise(double noise_pct, double samples) {
  constexpr double kQuartilesApart = 1.35;  // In standard deviations.
  constexpr double kMostIndependent = 10;   // Samples are too close in time to count for more.
  return std::clamp(noise_pct / 100, 0.0, 10.0) / kQuartilesApart /
         std::sqrt(std::clamp(samples, 1.0, kMostIndependent));
}

}  // namespace warpmark
