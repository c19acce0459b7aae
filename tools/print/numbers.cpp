#include "tools/print/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace warpmark::tools {
namespace {

std::string with_prefix(double value, const char* unit) {
  constexpr std::array kPrefixes{"", "k", "M", "G", "T", "P"};
  std::size_t prefix = 0;
  for (; prefix + 1 < kPrefixes.size() && std::abs(value) >= 999.5; ++prefix) value /= 1000;
  return fmt::format("{} {}{}", number_text(value), kPrefixes[prefix], unit);
}

}  // namespace

std::string number_text(double value) {
  const double size = std::abs(value);
  if (size >= 1e7 || (size < 1e-3 && size > 0) || !std::isfinite(size)) return fmt::format("{:.2e}", value);
  if (value == std::round(value)) return fmt::format("{:.0f}", value);
  return fmt::format("{:.{}f}", value, std::max(0, 2 - static_cast<int>(std::floor(std::log10(size * 1.0005)))));
}

std::string time_text(double seconds) {
  constexpr std::array kUnits{"s", "ms", "µs", "ns"};
  std::size_t unit = 0;
  for (; unit + 1 < kUnits.size() && seconds < 0.9995; ++unit) seconds *= 1000;
  return fmt::format("{} {}", number_text(seconds), kUnits[unit]);
}

std::string metric_text(const std::string& metric, double value) {
  if (is_time(metric)) return time_text(value);
  if (metric == "bytes_per_second") return with_prefix(value, "B/s");
  if (metric == "flops_per_second") return with_prefix(value, "FLOP/s");
  if (metric.ends_with("_per_second")) return with_prefix(value, "/s");
  return metric.ends_with("_bytes") ? with_prefix(value, "B") : number_text(value);
}

std::string ratio_text(double ratio) {
  return ratio >= 0.1 && ratio < 2 ? fmt::format("{:.3f}", ratio) : number_text(ratio);
}

std::string with_direction(const Metric& metric) {
  if (is_time(metric.name) && !metric.higher_is_better) return metric.name;
  return fmt::format("{} where {} is better", metric.name, metric.higher_is_better ? "higher" : "lower");
}

std::string counted(std::size_t count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace warpmark::tools
