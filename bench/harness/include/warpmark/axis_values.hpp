// The values that an axis has in this run: its own, or those of `--axis`.
#pragma once

#include <algorithm>
#include <any>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <warpmark/axis.hpp>

namespace warpmark::detail {

/// What `--axis` gave, by the axis's name.
using AxisTexts = std::map<std::string, std::vector<std::string>>;

struct AxisPoint {
  std::string label;
  std::any value;
  bool is_declared = false;
  std::string why_not{};  ///< If it has no value.
};

/// A number, or a size such as `64MiB`.
std::optional<double> number_in(const std::string& text);
std::string size_label(std::size_t bytes);

/// Empty if the number will do. Else what the axis takes, as in "a power of two from 1 to 32".
std::string broken_limits(std::optional<double> number, const AxisLimits& limits);

template <typename Number>
AxisLimits limits_of(AxisLimits limits) {
  constexpr double kExact = 0x1p53 - 1;
  limits.low = std::max(limits.low, std::max(-kExact, static_cast<double>(std::numeric_limits<Number>::lowest())));
  limits.high = std::min(limits.high, std::min(kExact, static_cast<double>(std::numeric_limits<Number>::max())));
  if (std::is_integral_v<Number>) limits.multiple_of = std::max<std::size_t>(limits.multiple_of, 1);
  return limits;
}

template <typename Value>
AxisPoint point_for(const Axis<Value>& axis, const std::string& text) {
  const auto declared = [&](const std::string& label) {
    return std::find_if(axis.values.begin(), axis.values.end(),
                        [&](const Value& own) { return label_of(own) == label; });
  };
  if (const auto own = declared(text); own != axis.values.end()) return {text, std::make_any<Value>(*own), true};

  constexpr bool kIsSize = std::is_same_v<Value, Named<std::size_t>>;
  if constexpr (std::is_arithmetic_v<Value> || kIsSize) {
    if (!kIsSize || axis.takes_sizes) {
      using Number = std::conditional_t<kIsSize, std::size_t, Value>;
      const std::optional<double> given = number_in(text);
      const std::string takes = broken_limits(given, limits_of<Number>(axis.limits));
      if (!takes.empty()) return {text, {}, false, concat(axis.name, " takes ", takes, " here")};
      const auto number = static_cast<Number>(*given);
      if constexpr (kIsSize) {
        return {size_label(number), Value{size_label(number), number},
                declared(size_label(number)) != axis.values.end()};
      } else {
        // A label has six digits, which may be too few to tell it from its neighbour.
        const std::string label = number_in(label_of(number)) == given ? label_of(number) : text;
        return {label, number, declared(label) != axis.values.end()};
      }
    }
  }
  return {text, {}, false, concat("no ", axis.name, ":", text, " is compiled in here")};
}

template <typename Value>
std::vector<AxisPoint> points_of(const Axis<Value>& axis, const AxisTexts& texts) {
  std::vector<AxisPoint> points;
  if (const auto given = texts.find(axis.name); given != texts.end()) {
    for (const std::string& text : given->second) points.push_back(point_for(axis, text));
  } else {
    for (const Value& value : axis.values)
      points.push_back({axis.name.empty() ? "" : label_of(value), std::make_any<Value>(value), true});
  }
  return points;
}

}  // namespace warpmark::detail
