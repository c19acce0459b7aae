#include <algorithm>

#include <warpmark/detail/axis_product.hpp>

namespace warpmark::detail {
namespace {

using Combination = AxisProduct::Combination;

Combination with_point(Combination row, const std::string& name, const AxisPoint& point) {
  row.values.push_back(point.value);
  if (name.empty()) return row;
  row.labels.push_back({name, point.label});
  row.undeclared_values += point.is_declared ? 0 : 1;
  if (row.why_not.empty()) row.why_not = point.why_not;
  return row;
}

/// Of so many axes of text. A label that its axis does not have gives none.
std::vector<std::string> take_last_values(Combination& row, std::size_t axes) {
  std::vector<std::string> texts;
  const std::size_t first = row.values.size() - axes;
  for (std::size_t n = first; n < row.values.size(); ++n) {
    if (const auto* const text = std::any_cast<std::string>(&row.values[n])) texts.push_back(*text);
  }
  row.values.resize(first);
  return texts;
}

}  // namespace

AxisProduct::AxisProduct(const AxisTexts& given) : given_(given), combinations_(1) {}

void AxisProduct::multiply_by(const std::string& name, const std::vector<AxisPoint>& points) {
  for (const Combination& stem : std::exchange(combinations_, {})) {
    for (const AxisPoint& point : points) combinations_.push_back(with_point(stem, name, point));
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
  for (const Axis<std::string>& axis : compiled.axes) multiply_by(axis);
  for (Combination& row : std::exchange(combinations_, {})) {
    const std::vector<std::string> labels = take_last_values(row, compiled.axes.size());
    if (const auto found = compiled.picked.find(labels); found != compiled.picked.end()) {
      row.values.push_back(found->second);
    } else if (all_are_given || labels.size() < compiled.axes.size()) {
      row.values.emplace_back();
      if (row.why_not.empty()) row.why_not = "this combination is not compiled in here";
    } else {
      continue;
    }
    combinations_.push_back(std::move(row));
  }
}

}  // namespace warpmark::detail
