#include "tools/judge/confidence_sequence.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace warpmark::tools {

Range sequence_for_mean(const std::vector<double>& values, double risk) {
  // The mixture expects effects of about two deviations. A wider one would trust a few values that agree by chance.
  constexpr double kPrecision = 0.25;
  if (values.empty()) return {};
  const auto n = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / n;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);

  const double weight = (n + kPrecision) * (1 - std::pow(risk * risk * kPrecision / (n + kPrecision), 1 / n));
  if (weight >= n) return {};
  const double radius = std::sqrt(weight * squares / (n * (n - weight)));
  return {mean - radius, mean + radius};
}

Range sequence_for_median(std::vector<double> values, double risk) {
  const auto n = static_cast<double>(values.size());
  // Of the evidence against a median that has only `below` values under it. The mixture is Beta(1/2, 1/2).
  const auto log_evidence = [n](double below) {
    return n * std::numbers::ln2 + std::lgamma(below + 0.5) + std::lgamma(n - below + 0.5) - std::lgamma(n + 1) -
           std::log(std::numbers::pi);
  };
  std::size_t refuted = 0;
  while (2 * refuted < values.size() && log_evidence(static_cast<double>(refuted)) >= -std::log(risk)) ++refuted;
  if (refuted == 0) return {};
  std::sort(values.begin(), values.end());
  return {values[refuted - 1], values[values.size() - refuted]};
}

Range sequence_for_centre(const std::vector<double>& values, double risk) {
  const Range mean = sequence_for_mean(values, risk / 2);
  const Range median = sequence_for_median(values, risk / 2);
  return {std::max(mean.low, median.low), std::min(mean.high, median.high)};
}

}  // namespace warpmark::tools
