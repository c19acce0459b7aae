#include "tools/judge/levels.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "tools/judge/statistics.hpp"

namespace warpmark::tools {
namespace {

using Logs = std::span<const double>;

/// A change that has lasted for so many commits is the new level.
constexpr std::size_t kLasting = 3;

double median(Logs logs) { return median_of({logs.begin(), logs.end()}); }
Logs last(Logs logs, std::size_t count) { return logs.last(std::min(count, logs.size())); }

/// How far each value lies above the median of the five around it. A step leaves these at 0.
std::vector<double> spikes_of(Logs logs) {
  constexpr std::size_t kAround = 5;
  const std::size_t width = std::min(kAround, logs.size());
  std::vector<double> spikes(logs.size());
  for (std::size_t n = 0; n < logs.size(); ++n)
    spikes[n] = logs[n] - median(logs.subspan(std::min(n - std::min(n, width / 2), logs.size() - width), width));
  return spikes;
}

/// From the upper quartile of the differences between neighbours, which a step hardly moves.
double deviation_of(Logs logs) {
  constexpr double kQuartileOfStep = 1.627;  // Of |x - y| for two standard normal values.
  std::vector<double> steps(logs.size() - 1);
  for (std::size_t n = 0; n < steps.size(); ++n) steps[n] = std::abs(logs[n + 1] - logs[n]);
  std::sort(steps.begin(), steps.end());
  return std::max(steps[3 * (steps.size() - 1) / 4] / kQuartileOfStep, kLeastNoise);
}

/// Real noise has long tails, so a row gets five deviations, or half as much again as the spikes that it often has.
double margin_of(std::vector<double> logs) {
  const double widest = std::log(1.75);  // However noisy a row is, a doubling is outside.
  if (logs.size() < 2) return widest;
  const double deviations = 5 * (1 + 2 / static_cast<double>(logs.size() - 1));  // Few runs may agree by chance.
  std::vector<double> spikes = spikes_of(logs);
  const auto by_size = [](double a, double b) { return std::abs(a) < std::abs(b); };
  if (logs.size() > 2)
    logs.erase(logs.begin() + (std::max_element(spikes.begin(), spikes.end(), by_size) - spikes.begin()));
  std::sort(spikes.begin(), spikes.end(), std::greater());
  const double third_highest = spikes.size() > 2 ? spikes[2] : 0;
  return std::min(widest, std::max(deviations * deviation_of(logs), 1.5 * third_highest));
}

/// Whether all of them lie further than `limit` from `from`, on one side.
bool all_beyond(Logs logs, double from, double limit) {
  const auto [least, most] = std::minmax_element(logs.begin(), logs.end());
  return *least > from + limit || *most < from - limit;
}

}  // namespace

Level level_of(const std::vector<Step>& course, double threshold) {
  const bool all_open = std::all_of(course.begin(), course.end(), [](const Step& step) { return step.open; });
  std::vector<double> every;
  std::vector<double> settled;
  std::vector<std::size_t> places;
  for (const Step& step : course) {
    every.push_back(step.log);
    if (step.open && !all_open) continue;
    settled.push_back(step.log);
    places.push_back(every.size() - 1);
  }
  const Logs logs = settled;
  const auto earlier = [&](std::size_t first, std::size_t count) {
    const Logs some = logs.subspan(first, std::min(count, logs.size() - first));
    return Earlier{median(some), course.size() - places[first], course[places[first]].commit};
  };

  // The higher of two medians: one odd run moves neither, and a lasting slowdown is soon the level.
  Level level{.log = std::max(median(last(logs, kCommitsInLevel)), median(last(logs, kLasting))),
              .commits = static_cast<int>(std::min(kCommitsInLevel, logs.size())),
              .margin = margin_of(every),
              .origin = earlier(0, kLasting),
              .anchor = earlier(0, kLasting),
              .log_of_last_two = std::min(logs.back(), last(logs, 2).front())};
  const double step_limit = std::max(std::log1p(threshold), level.margin);
  level.creep_limit = std::max(std::log1p(1.7 * threshold), level.margin);
  for (std::size_t n = 1; n + 2 <= logs.size(); ++n) {
    const Logs next = logs.subspan(n, std::min(kLasting, logs.size() - n));
    const bool is_step = all_beyond(next, median(last(logs.first(n), kLasting)), step_limit);
    if (is_step || median(next) < level.origin.log - step_limit) level.origin = level.anchor = earlier(n, kLasting);
    if (next.size() == kLasting && all_beyond(next, level.anchor.log, level.creep_limit))
      level.anchor = earlier(n, kLasting);
  }
  return level;
}

}  // namespace warpmark::tools
