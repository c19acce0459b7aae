#include "tools/judge/pairs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include "results/noise.hpp"
#include "tools/judge/alignment.hpp"
#include "tools/judge/confidence_sequence.hpp"

namespace warpmark::tools {
namespace {

/// The chance that a row just past its threshold is called the same. It raises no alarm, so it is for each row alone.
constexpr double kMissRisk = 0.1;

std::unordered_map<std::string_view, const Row*> by_name(const Run& run) {
  std::unordered_map<std::string_view, const Row*> index;
  for (const Row& benchmark : run.rows) index.emplace(benchmark.name, &benchmark);
  return index;
}

/// Whether the mean is three standard errors from 0. That proves nothing, and only steers the next runs.
bool stands_out(const std::vector<double>& logs) {
  const auto n = static_cast<double>(logs.size());
  const double mean = std::accumulate(logs.begin(), logs.end(), 0.0) / n;
  const double squares = std::inner_product(logs.begin(), logs.end(), logs.begin(), 0.0) - n * mean * mean;
  return n >= 2 && mean * mean * n * (n - 1) > 9 * squares;
}

/// Either the typical pair is slower than its kind ordinarily is, or all agree closely. One spike is never enough.
double chance_if_unchanged(std::vector<double> logs, double ordinary, const Metric& metric) {
  for (double& log : logs) log *= metric.higher_is_better ? -1 : 1;
  std::sort(logs.begin(), logs.end());
  constexpr std::size_t kFewPairs = 8;
  const double typical = logs.size() < kFewPairs ? logs[(logs.size() - 1) / 2] : median_of(logs);
  return std::min(chance_of_exceeding(typical, ordinary), chance_of_mean(logs));
}

}  // namespace

void Pairs::add(Run old, Run now, const std::vector<std::string>& asked) {
  std::vector<Run> base{std::move(old)};
  std::vector<Run> next{std::move(now)};
  align(base, next, options_.metric);
  auto olds = by_name(runs_.emplace_back(std::move(base[0])));
  auto news = by_name(runs_.emplace_back(std::move(next[0])));
  if (size() == 1) {
    std::unordered_set<std::string_view> seen;
    for (const Run& run : runs_) {
      for (const Row& benchmark : run.rows) {
        const std::string& name = benchmark.name;
        const bool wanted = known_.only.empty() || known_.only.contains(name);
        if (wanted && options_.filter.matches(name) && seen.insert(name).second)
          rows_.push_back({{name}, options_.thresholds.of(name)});
      }
    }
  }
  const std::unordered_set<std::string_view> due(asked.begin(), asked.end());
  for (PairedRow& row : rows_) add_to(row, olds[row.sides.name], news[row.sides.name], due.contains(row.sides.name));
}

void Pairs::add_to(PairedRow& row, const Row* old, const Row* now, bool asked) {
  const bool is_lost = asked && (now == nullptr || now->status == Status::kSkipped);
  const bool fails = is_lost || (now != nullptr && now->status == Status::kFailed);
  if (row.decided && !fails) return;
  if (is_lost) row.sides.now.clear();
  if (old != nullptr) row.sides.base.push_back(old);
  if (now != nullptr) row.sides.now.push_back(now);
  const auto figure = [&](const Row* side) {
    return side == nullptr ? 0 : side->centre(options_.metric.name).value_or(0);
  };
  if (figure(old) > 0 && figure(now) > 0) {
    row.logs.push_back(std::log(figure(now)) - std::log(figure(old)));
    decide(row);
  }
  // More runs would not give a ratio to a row that is new, gone, broken or 0.
  row.decided = row.decided || fails || row.logs.empty();
}

void Pairs::decide(PairedRow& row) const {
  constexpr double kWellWithin = 0.75;
  const double centre = median_of(row.logs);
  if (const auto earlier = known_.ratios.find(row.sides.name); earlier != known_.ratios.end() && row.logs.size() == 1) {
    const double ratio = std::exp(centre);
    row.ratio = {ratio, std::min(ratio, earlier->second), std::max(ratio, earlier->second), Evidence::kHistory};
    row.decided =
        !is_beyond(ratio, kWellWithin * row.threshold) && !is_beyond(earlier->second, kWellWithin * row.threshold);
    if (row.decided) return;
  }
  const bool beyond = is_beyond(std::exp(centre), row.threshold);
  const Range range = sequence_for_centre(row.logs, beyond ? kFalseAlarmRisk / static_cast<double>(rows()) : kMissRisk);
  row.ratio = {std::exp(centre), std::exp(std::min(range.low, centre)), std::exp(std::max(range.high, centre)),
               Evidence::kPairs};
  row.decided = beyond ? row.ratio.significant()
                       : !is_beyond(row.ratio.low, row.threshold) && !is_beyond(row.ratio.high, row.threshold);
}

std::vector<std::string> Pairs::undecided() const {
  std::vector<std::string> names;
  for (const PairedRow& row : rows_) {
    if (!row.decided) names.push_back(row.sides.name);
  }
  return names;
}

std::vector<std::string> Pairs::leads() const {
  std::vector<std::string> names;
  for (const PairedRow& row : rows_) {
    if (!row.decided && is_beyond(row.ratio.value, row.threshold) && stands_out(row.logs))
      names.push_back(row.sides.name);
  }
  return names;
}

Comparison Pairs::comparison() const {
  Comparison result{.metric = options_.metric, .threshold = options_.thresholds.otherwise};
  if (runs_.empty()) return result;
  const auto context = [&](std::size_t side) { return std::vector<Run>{{.context = runs_.at(side).context}}; };
  result.context = context_differences(context(0), context(1));
  result.warnings = runs_[1].warnings;
  for (const PairedRow& paired : rows_) {
    std::optional<RowComparison> row = describe(paired.sides, options_);
    if (!row) {
      if (first_with(paired.sides.now, Status::kSkipped) != nullptr) ++result.skipped;
      continue;
    }
    if (row->base && row->now) {
      if (!paired.logs.empty()) {
        row->ratio = paired.ratio;
        row->ratio->ordinary = ordinary_deviation(*first_with(paired.sides.base, Status::kMeasured),
                                                  {.have_other_cards = runs_[1].is_on_other_card()});
        row->now->centre = row->base->centre * paired.ratio.value;  // Both as if in the same moment.
      }
      judge(*row, paired.sides, options_.metric);
    }
    if (!paired.decided) {
      row->verdict = Verdict::kUnsure;
      if (row->chance < 1) row->chance = chance_if_unchanged(paired.logs, row->ratio->ordinary, options_.metric);
      row->remark(fmt::format("undecided after pair {}", paired.logs.size()));
    }
    result.rows.push_back(std::move(*row));
  }
  return result;
}

}  // namespace warpmark::tools
