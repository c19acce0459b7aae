#include <algorithm>

#include <warpmark/detail/axis_product.hpp>

namespace warpmark::detail {
namespace {

using Combination = AxisProduct::Combination;

/// Adds the point's label, but not its value.
Combination with_label(Combination row, const std::string& name, const AxisPoint& point) {
  if (name.empty()) return row;
  row.labels.push_back({name, point.label});
  row.undeclared_values += point.is_declared ? 0 : 1;
  if (row.why_not.empty()) row.why_not = point.why_not;
  return row;
}

/// Each combination of the axes' labels, compiled or not: the stem with those labels, and the labels alone.
std::vector<std::pair<Combination, std::vector<std::string>>> with_all_labels(const Combination& stem,
                                                                              const Combinations& compiled,
                                                                              const AxisTexts& given) {
  std::vector<std::pair<Combination, std::vector<std::string>>> product{{stem, {}}};
  for (const Axis<std::string>& axis : compiled.axes) {
    for (const auto& [row, labels] : std::exchange(product, {})) {
      for (const AxisPoint& point : points_of(axis, given)) {
        product.emplace_back(with_label(row, axis.name, point), labels);
        product.back().second.push_back(point.label);
      }
    }
  }
  return product;
}

}  // namespace

AxisProduct::AxisProduct(const AxisTexts& given) : given_(given), combinations_(1) {}

void AxisProduct::multiply_by(const std::string& name, const std::vector<AxisPoint>& points) {
  for (const Combination& stem : std::exchange(combinations_, {})) {
    for (const AxisPoint& point : points) {
      combinations_.push_back(with_label(stem, name, point));
      combinations_.back().values.push_back(point.value);
    }
  }
}

void AxisProduct::multiply_by(const FixedAxis& axis) { multiply_by(Axis<std::string>(axis.name, {axis.value})); }

void AxisProduct::multiply_by(const AllRanks& ranks) {
  on_all_ranks_ = true;
  multiply_by(FixedAxis{"ranks", concat(ranks.count)});
}

// A combination that was not compiled has a row only if `--axis` asks for it, so that the user learns why it is
// skipped.
void AxisProduct::multiply_by(const Combinations& compiled) {
  const bool all_are_given =
      std::ranges::all_of(compiled.axes, [&](const auto& axis) { return given_.contains(axis.name); });
  for (const Combination& stem : std::exchange(combinations_, {})) {
    for (auto& [row, labels] : with_all_labels(stem, compiled, given_)) {
      if (const auto found = compiled.picked.find(labels); found != compiled.picked.end()) {
        row.values.push_back(found->second);
      } else if (all_are_given || row.undeclared_values > stem.undeclared_values) {
        row.values.emplace_back();
        if (row.why_not.empty()) row.why_not = "this combination is not compiled in here";
      } else {
        continue;
      }
      combinations_.push_back(std::move(row));
    }
  }
}

}  // namespace warpmark::detail
