#include "tools/judge/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

namespace warpmark::tools {
namespace {

std::vector<Sides> match_by_name(const std::vector<Run>& base, const std::vector<Run>& now, const Pattern& filter) {
  std::vector<Sides> rows;
  std::unordered_map<std::string_view, std::size_t> index;
  const auto add = [&](const std::vector<Run>& runs, Sides::Found Sides::*side) {
    for (const Run& run : runs) {
      for (const Row& benchmark : run.rows) {
        const auto [entry, added] = index.try_emplace(benchmark.name, rows.size());
        if (added) rows.push_back({benchmark.name, {}, {}});
        (rows[entry->second].*side).push_back(&benchmark);
      }
    }
  };
  add(base, &Sides::base);
  add(now, &Sides::now);
  std::erase_if(rows, [&](const Sides& row) { return !filter.matches(row.name); });
  return rows;
}

/// Two or three runs say little about one row's noise. So a row is taken to be at least as noisy as the suite's
/// typical one, and that knowledge is worth a few degrees of freedom.
Noise with_suite_noise(Noise own, const std::optional<Noise>& typical) {
  if (!typical) return own;
  return {std::max(own.deviation, typical->deviation), own.degrees_of_freedom + typical->degrees_of_freedom};
}

std::optional<Noise> typical_noise(const std::vector<double>& deviations) {
  if (deviations.empty()) return std::nullopt;
  constexpr std::size_t kRowsPerDegree = 5;
  constexpr std::size_t kMostDegrees = 4;
  // The median of a deviation from few samples is up to a third too small.
  return Noise{1.5 * median_of(deviations),
               static_cast<double>(std::min(kMostDegrees, deviations.size() / kRowsPerDegree))};
}

Ratio ratio_of_two_runs(const RowComparison& row, const Sides& sides, const Metric& metric, Machines machines,
                        Intervals& intervals) {
  const Row& base = *first_with(sides.base, Status::kMeasured);
  const Row& now = *first_with(sides.now, Status::kMeasured);
  std::optional<double> floor = noise_floor(base, machines);
  if (!floor) floor = noise_floor(now, machines);
  if (!floor || !metric.follows_time()) return intervals.ratio(*row.base, *row.now, pooled_noise(*row.base, *row.now));
  const double own = std::max(own_noise(base).value_or(kAssumedNoise), own_noise(now).value_or(kAssumedNoise));
  return intervals.ratio_with_floor(*row.base, *row.now, std::hypot(*floor, own));
}

/// A count that every repetition agrees on has no noise. Times that are tied only show a coarse clock.
bool is_exact(const RowComparison& row, const Metric& metric) {
  return !is_time(metric.name) && !metric.follows_time() && row.base->log_variance == 0 &&
         row.now->evidence == Evidence::kTied;
}

/// `row` has its ratio, if there is one to be had.
void judge_files(RowComparison& row, const Sides& sides, const Metric& metric, Machines machines) {
  if (row.ratio) {
    const Row& base = *first_with(sides.base, Status::kMeasured);
    const Row& now = *first_with(sides.now, Status::kMeasured);
    const double value = row.ratio->value;
    if (is_exact(row, metric)) row.ratio = {value, value, value, Evidence::kExact};
    // Only the base shows what unchanged code does. But a record does not keep its rows' kind.
    row.ratio->ordinary = std::hypot(ordinary_deviation(dependence_of(base).empty() ? now : base, machines),
                                     std::sqrt(2 * row.base->log_variance / row.base->count));
    if (std::min(runs_with(sides.base, metric), runs_with(sides.now, metric)) == 1) {
      for (const Row* side : {&base, &now}) allow_for_one_process(*row.ratio, *side, metric);
    }
  }
  judge(row, sides, metric);
}

}  // namespace

void allow_for_one_process(Ratio& ratio, const Row& row, const Metric& metric) {
  if (!needs_several_processes(row, metric)) return;
  ratio = {ratio.value, 0, std::numeric_limits<double>::infinity(), Evidence::kOneProcess, ratio.ordinary};
}

void judge_two_runs(RowComparison& row, const Sides& sides, const Metric& metric, Machines machines,
                    Intervals& intervals) {
  if (has_ratio(row)) row.ratio = ratio_of_two_runs(row, sides, metric, machines, intervals);
  judge_files(row, sides, metric, machines);
}

Comparison compare(const std::vector<Run>& base, const std::vector<Run>& now, const CompareOptions& options) {
  Comparison result{
      .metric = options.metric, .threshold = options.thresholds.otherwise, .context = machine_differences(base, now)};
  for (const auto* side : {&base, &now}) {
    for (const Run& run : *side)
      result.warnings.insert(result.warnings.end(), run.warnings.begin(), run.warnings.end());
  }

  std::vector<std::pair<std::size_t, Sides>> measured;
  std::vector<double> deviations;
  for (Sides& sides : match_by_name(base, now, options.filter)) {
    auto row = describe(sides, options);
    if (!row) {
      if (first_with(sides.now, Status::kSkipped) != nullptr) ++result.skipped;
      continue;
    }
    if (row->base && row->now) {
      if (is_judged_by_runs(sides, options.metric)) deviations.push_back(pooled_noise(*row->base, *row->now).deviation);
      measured.emplace_back(result.rows.size(), std::move(sides));
    }
    result.rows.push_back(std::move(*row));
  }
  require_something_compared(result);

  const std::optional<Noise> typical = typical_noise(deviations);
  const Machines machines{.are_same = !identity_of(base[0]).empty() && identity_of(base[0]) == identity_of(now[0]),
                          .are_virtual = now[0].is_virtual(),
                          .have_other_cards = now[0].is_on_other_card()};
  Intervals intervals(measured.size(), kFalseAlarmRisk, kAssumedNoise);
  for (const auto& [index, sides] : measured) {
    RowComparison& row = result.rows[index];
    if (has_ratio(row) && is_judged_by_runs(sides, options.metric)) {
      row.ratio = intervals.ratio(*row.base, *row.now, with_suite_noise(pooled_noise(*row.base, *row.now), typical));
      judge_files(row, sides, options.metric, machines);
    } else {
      judge_two_runs(row, sides, options.metric, machines, intervals);
    }
  }
  conclude(result, options);
  return result;
}

}  // namespace warpmark::tools
