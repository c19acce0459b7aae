#include "tools/read/collector.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace warpmark::tools {
namespace {

double seconds_in(const std::string& unit) {
  if (unit == "ns" || unit.empty()) return 1e-9;  // The oldest files have no unit.
  if (unit == "us") return 1e-6;
  if (unit == "ms") return 1e-3;
  if (unit == "s") return 1;
  throw InputError(fmt::format("the time unit '{:.20}' is not ns, us, ms or s", unit));
}

bool is_bookkeeping(const std::string& field) {
  constexpr std::array<std::string_view, 5> kFields{"family_index", "per_family_instance_index", "repetitions",
                                                    "repetition_index", "threads"};
  return std::find(kFields.begin(), kFields.end(), field) != kFields.end();
}

void store(Series& series, const std::string& aggregate, double value) {
  if (aggregate.empty()) series.samples.push_back(value);
  if (aggregate == "mean") series.mean = value;
  if (aggregate == "median") series.median = value;
  if (aggregate == "stddev") series.stddev = value;
}

/// `BM_x_mean` gives `BM_x` and `mean`.
std::pair<std::string, std::string> split_suffix(const std::string& name) {
  const std::size_t at = name.rfind('_');
  return at == std::string::npos ? std::pair(name, std::string()) : std::pair(name.substr(0, at), name.substr(at + 1));
}

bool is_complexity(const std::string& suffix) { return suffix == "BigO" || suffix == "RMS"; }

void take_figures(const FileRow& row, const std::string& aggregate, Benchmark& benchmark) {
  if (!row.label.empty()) benchmark.label = row.label;
  if (!row.warning.empty()) benchmark.warning = row.warning;
  if (!row.clock.empty()) benchmark.clock = row.clock;
  if (!row.depends_on.empty()) benchmark.depends_on = row.depends_on;
  if (!row.bound.empty()) benchmark.bound = row.bound;

  const double unit = seconds_in(row.time_unit);
  for (const auto& [field, value] : row.numbers) {
    constexpr double kMostRepetitions = 1e9;
    if (field == "repetitions" && value >= 1 && value <= kMostRepetitions)
      benchmark.repetitions = static_cast<int>(value);
    if (is_time(field) && value < 0) throw InputError(fmt::format("{} is negative", field));
    if (!std::isfinite(value) || is_bookkeeping(field)) continue;
    store(benchmark.metrics[field], aggregate, is_time(field) ? value * unit : value);
  }
}

}  // namespace

Benchmark& Collector::named(const std::string& name) {
  const auto [entry, added] = index_.try_emplace(name, benchmarks_.size());
  if (added) benchmarks_.push_back({.name = name});
  return benchmarks_[entry->second];
}

/// The library lets two benchmarks have one name. Their indices differ, and the second is then `name #2`.
std::string Collector::told_apart(const std::string& name, const FileRow& row) {
  constexpr std::size_t kMostNamesakes = 1000;
  std::pair<double, double> indices;
  for (const auto& [field, value] : row.numbers) {
    if (field == "family_index" && std::isfinite(value)) indices.first = value;
    if (field == "per_family_instance_index" && std::isfinite(value)) indices.second = value;
  }
  auto& known = registrations_[name];
  const std::size_t number = std::find(known.begin(), known.end(), indices) - known.begin() + 1;
  if (number > kMostNamesakes)
    throw InputError(fmt::format("more benchmarks of one name than the limit of {}", kMostNamesakes));
  if (number > known.size()) known.push_back(indices);
  return number == 1 ? name : fmt::format("{} #{}", name, number);
}

void Collector::add(const FileRow& row) {
  if (row.name.empty()) throw InputError("a row has no name");
  if (std::max(row.name.size(), row.run_name.size()) > kLongestName) {
    throw InputError(fmt::format("a name is longer than the limit of {} bytes", kLongestName));
  }
  if (!row.run_type.empty() && row.run_type != "iteration" && row.run_type != "aggregate") {
    throw InputError(fmt::format("the run_type '{:.20}' is neither iteration nor aggregate", row.run_type));
  }
  std::string name = row.name;
  std::string aggregate;
  if (row.run_type == "aggregate") {
    std::tie(name, aggregate) = split_suffix(row.name);
    if (!row.run_name.empty()) name = row.run_name;
    if (!row.aggregate_name.empty()) aggregate = row.aggregate_name;
    if (aggregate != "mean" && aggregate != "median" && aggregate != "stddev") return;
  }
  if (row.run_type.empty() && is_complexity(split_suffix(row.name).second)) return;
  some_unmarked_ = some_unmarked_ || row.run_type.empty();

  Benchmark& benchmark = named(told_apart(name, row));
  benchmark.level = row.level;
  if (row.status > benchmark.status) {
    benchmark.status = row.status;
    benchmark.message = row.message;
  }
  if (row.status == Status::kMeasured) take_figures(row, aggregate, benchmark);
}

// Without `run_type`, only a suffix marks an aggregate. The library writes `_mean` first, then `_median` or `_stddev`,
// then any statistics of the user's own; a name that merely ends in `_mean` has no such row after it.
void Collector::fold_unmarked_aggregates() {
  std::vector<Benchmark> rows = std::exchange(benchmarks_, {});
  index_.clear();
  std::string stem;
  for (std::size_t n = 0; n < rows.size(); ++n) {
    const auto [own_stem, suffix] = split_suffix(rows[n].name);
    const bool starts_aggregates =
        suffix == "mean" && n + 1 < rows.size() &&
        (rows[n + 1].name == own_stem + "_median" || rows[n + 1].name == own_stem + "_stddev");
    const Series* const times = rows[n].series("real_time");
    const bool repeated = times != nullptr && times->samples.size() > 1;
    const bool standard = suffix == "median" || suffix == "stddev" || suffix == "cv";
    if (starts_aggregates) {
      stem = own_stem;
    } else if (own_stem != stem || suffix.empty() || (!standard && (repeated || rows[n].status != Status::kMeasured))) {
      stem.clear();
      Benchmark& target = named(rows[n].name);
      target = std::move(rows[n]);
      continue;
    }
    Benchmark& whole = named(stem);
    for (const auto& [field, series] : rows[n].metrics) {
      if (!series.samples.empty()) store(whole.metrics[field], suffix, series.samples.back());
    }
  }
}

std::vector<Benchmark> Collector::finish() {
  if (some_unmarked_) fold_unmarked_aggregates();
  for (Benchmark& benchmark : benchmarks_) {
    if (benchmark.status == Status::kMeasured && benchmark.series("real_time") == nullptr &&
        benchmark.series("cpu_time") == nullptr) {
      benchmark.status = Status::kFailed;
      benchmark.message = "its time is missing or not finite";
    }
  }
  return std::move(benchmarks_);
}

}  // namespace warpmark::tools
