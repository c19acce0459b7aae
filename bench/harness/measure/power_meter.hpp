// The card's mean power over a stretch of work, from its energy counter.
#pragma once

#include <functional>
#include <optional>
#include <vector>

namespace warpmark {

struct EnergyReading {
  double seconds;
  double joules;
};

/// From the counter's first step to its last, since a reading between two steps is up to a tenth of a second old.
/// None unless it stepped twice.
std::optional<double> mean_watts(const std::vector<EnergyReading>& readings);

/// Reads `joules` on another thread: a call can take milliseconds, in which the card would run out of work.
std::optional<double> watts_during(const std::function<void()>& work,
                                   const std::function<std::optional<double>()>& joules);

}  // namespace warpmark
