#include "tools/judge/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace warpmark::tools {
namespace {

/// The chance that an unchanged suite has any row outside its interval, in either direction.
constexpr double kRisk = 0.02;
/// For rows whose samples do not show their noise: about the worst that is common on shared machines.
constexpr double kAssumedNoise = 0.10;

/// A name's benchmark in each run of one side that has it.
using Found = std::vector<const Benchmark*>;

struct Sides {
  std::string name;
  Found base;
  Found now;
};

std::vector<Sides> match_by_name(const std::vector<Run>& base, const std::vector<Run>& now, const Pattern& filter) {
  std::vector<Sides> rows;
  std::unordered_map<std::string_view, std::size_t> index;
  const auto add = [&](const std::vector<Run>& runs, Found Sides::*side) {
    for (const Run& run : runs) {
      for (const Benchmark& benchmark : run.benchmarks) {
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

const Benchmark* first_with(const Found& found, Status status) {
  const auto at =
      std::find_if(found.begin(), found.end(), [&](const Benchmark* each) { return each->status == status; });
  return at == found.end() ? nullptr : *at;
}

std::vector<Sample> samples_of(const Found& found, const std::string& metric) {
  std::vector<Sample> samples;
  for (const Benchmark* benchmark : found) {
    if (const Series* series = benchmark->series(metric))
      samples.push_back(summarize(*series, benchmark->repetitions, higher_is_better(metric)));
  }
  return samples;
}

/// Each run counts as one sample, so that the noise between runs is what the sides are judged by.
Sample across_runs(const std::vector<Sample>& runs, const std::string& metric) {
  std::vector<double> centres;
  centres.reserve(runs.size());
  for (const Sample& run : runs) centres.push_back(run.centre);
  return summarize(centres, higher_is_better(metric));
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

std::vector<Difference<double>> moved_counters(const Benchmark& base, const Benchmark& now, const std::string& metric) {
  constexpr double kNoticeable = 0.02;
  std::vector<Difference<double>> moved;
  for (const auto& [counter, series] : now.metrics) {
    const auto before = base.centre(counter);
    const auto after = series.centre();
    if (!before || !after || counter == metric || !can_explain(counter)) continue;
    const double limit = counter == "registers" ? 0 : kNoticeable * std::abs(*before);
    if (std::abs(*after - *before) > limit) moved.push_back({counter, *before, *after});
  }
  return moved;
}

/// How many times as bad the new figure is.
double worsening(const RowComparison& row, const std::string& metric) {
  if (!row.ratio) return 1;
  return higher_is_better(metric) ? 1 / row.ratio->value : row.ratio->value;
}

void judge_without_ratio(RowComparison& row, const std::string& metric) {
  if (row.base->centre == row.now->centre) return;
  if (is_time(metric)) {
    row.verdict = Verdict::kUnsure;
    row.message = "a time of 0 gives no ratio; was the work optimised away?";
  } else {
    row.verdict =
        (row.now->centre > row.base->centre) == higher_is_better(metric) ? Verdict::kFaster : Verdict::kSlower;
  }
}

void judge_ratio(RowComparison& row, const std::string& metric) {
  const double worse = worsening(row, metric);
  const double limit = (1 + row.threshold) * (1 + 1e-12);  // A change of just the threshold is within it.
  if (worse <= limit && 1 / worse <= limit) return;
  if (!row.ratio->significant()) {
    row.verdict = Verdict::kUnsure;
  } else {
    row.verdict = worse > 1 ? Verdict::kSlower : Verdict::kFaster;
  }
}

/// Fills in all that needs no statistics. None for a row that has nothing to say.
std::optional<RowComparison> describe(const Sides& sides, const CompareOptions& options, bool& by_runs) {
  const std::vector<Sample> base = samples_of(sides.base, options.metric);
  const std::vector<Sample> now = samples_of(sides.now, options.metric);
  by_runs = base.size() > 1 || now.size() > 1;
  RowComparison row{.name = sides.name, .threshold = options.thresholds.of(sides.name)};
  if (!base.empty()) row.base = by_runs ? across_runs(base, options.metric) : base[0];

  if (const Benchmark* failed = first_with(sides.now, Status::kFailed)) {
    row.verdict = Verdict::kFailed;
    row.fails_gate = first_with(sides.base, Status::kMeasured) != nullptr;
    row.message = failed->message;
  } else if (!now.empty()) {
    row.now = by_runs ? across_runs(now, options.metric) : now[0];
    row.verdict = row.base ? Verdict::kSame : Verdict::kNew;
    row.label = first_with(sides.now, Status::kMeasured)->label;
    row.message = first_with(sides.now, Status::kMeasured)->warning;
  } else if (row.base) {
    const Benchmark* const skipped = first_with(sides.now, Status::kSkipped);
    row.verdict = Verdict::kMissing;
    row.fails_gate = !options.allow_missing;
    row.absent = sides.now.empty();
    row.message = row.absent ? "not in the new run" : "has no " + options.metric + " now";
    if (skipped != nullptr) row.message = "skipped: " + skipped->message;
  } else {
    return std::nullopt;
  }
  return row;
}

void require_something_compared(const Comparison& result, const CompareOptions& options) {
  const bool compared = std::any_of(result.rows.begin(), result.rows.end(), [](const RowComparison& row) {
    return (row.base && row.now) || (row.fails_gate && !row.absent);
  });
  if (compared) return;
  throw InputError(fmt::format("nothing to compare: no selected benchmark has {} on both sides", options.metric));
}

}  // namespace

const char* name_of(Verdict verdict) {
  constexpr std::array kNames{"failed", "missing", "slower", "unsure", "faster", "new", "same"};
  return kNames[static_cast<std::size_t>(verdict)];
}

std::size_t Comparison::count(Verdict verdict) const {
  return std::count_if(rows.begin(), rows.end(), [&](const RowComparison& row) { return row.verdict == verdict; });
}

bool Comparison::fails() const {
  return std::any_of(rows.begin(), rows.end(), [](const RowComparison& row) { return row.fails_gate; });
}

std::string suspects(const Comparison& comparison) {
  std::vector<std::string> names;
  for (const RowComparison& row : comparison.rows) {
    if (row.fails_gate) names.push_back(row.name);
  }
  return names.empty() ? "" : pattern_for(names);
}

Comparison compare(const std::vector<Run>& base, const std::vector<Run>& now, const CompareOptions& options) {
  Comparison result{options.metric, options.thresholds.otherwise, {}, context_differences(base, now), {}, {}};
  for (const auto* side : {&base, &now}) {
    for (const Run& run : *side)
      result.warnings.insert(result.warnings.end(), run.warnings.begin(), run.warnings.end());
  }

  struct Pending {
    std::size_t row;
    const Sides* sides;
    bool by_runs;
  };
  std::vector<Pending> pending;
  std::vector<double> deviations;
  const std::vector<Sides> matched = match_by_name(base, now, options.filter);
  for (const Sides& sides : matched) {
    bool by_runs = false;
    auto row = describe(sides, options, by_runs);
    if (!row) continue;
    if (row->base && row->now) pending.push_back({result.rows.size(), &sides, by_runs});
    if (row->base && row->now && by_runs) deviations.push_back(pooled_noise(*row->base, *row->now).deviation);
    result.rows.push_back(std::move(*row));
  }
  require_something_compared(result, options);

  const std::optional<Noise> typical = typical_noise(deviations);
  Intervals intervals(pending.size(), kRisk, kAssumedNoise);
  std::vector<double> logs;
  for (const auto& [index, sides, by_runs] : pending) {
    RowComparison& row = result.rows[index];
    if (row.base->centre > 0 && row.now->centre > 0 && std::isnormal(row.now->centre / row.base->centre)) {
      row.ratio = intervals.ratio(
          *row.base, *row.now, with_suite_noise(pooled_noise(*row.base, *row.now), by_runs ? typical : std::nullopt));
      logs.push_back(std::log(row.ratio->value));
      judge_ratio(row, options.metric);
    } else {
      judge_without_ratio(row, options.metric);
    }
    row.fails_gate = row.verdict == Verdict::kSlower;
    if (row.fails_gate)
      row.moved = moved_counters(*first_with(sides->base, Status::kMeasured),
                                 *first_with(sides->now, Status::kMeasured), options.metric);
  }
  if (!logs.empty())
    result.geometric_mean = std::exp(std::accumulate(logs.begin(), logs.end(), 0.0) / static_cast<double>(logs.size()));

  const auto place = [&](const RowComparison& row) {
    return std::tuple(!row.fails_gate, row.verdict, -worsening(row, options.metric));
  };
  std::stable_sort(result.rows.begin(), result.rows.end(),
                   [&](const auto& a, const auto& b) { return place(a) < place(b); });
  return result;
}

}  // namespace warpmark::tools
