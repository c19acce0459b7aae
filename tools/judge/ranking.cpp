#include "tools/judge/ranking.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "results/clocks.hpp"
#include "results/groups.hpp"
#include "results/names.hpp"
#include "results/text.hpp"
#include "tools/judge/machine.hpp"

namespace warpmark::tools {
namespace {

constexpr double kTieRisk = 0.05;         // For each pair by itself: a ranking stops no build.
constexpr double kNoiseInProcess = 0.03;  // Within one process, for a row with one sample and no `noise_pct`.
constexpr double kTie = 0.01;             // A smaller lead comes and goes between runs, however steady it is in one.

Sample time_of(const Row& benchmark, const Series& series) {
  Sample time = summarize(series, benchmark.repetitions, false);
  const auto spread_pct = benchmark.centre("noise_pct");
  const double samples = benchmark.centre("samples").value_or(benchmark.centre("iterations").value_or(0));
  if (time.evidence == Evidence::kOneSample && spread_pct && samples >= 2) {
    // One of Warpmark's repetitions is many samples itself. Their quartiles are 1.35 deviations apart.
    time.log_variance = std::pow(std::clamp(*spread_pct, 0.1, 1e3) / 135, 2);
    time.count = static_cast<int>(std::min(samples, 10.0));  // They are too close in time to count for more.
    time.evidence = Evidence::kSamples;
  }
  return time;
}

/// By its start, or by an axis that it has, with or without the axis's name.
bool is_variant(const RankedRow& row, const std::string& variant) {
  const std::string parts = "/" + row.variant + "/";
  return !variant.empty() &&
         (row.variant.starts_with(variant + " (") || parts.find("/" + variant + "/") != std::string::npos ||
          parts.find(":" + variant + "/") != std::string::npos);
}

void order(std::vector<RankedRow>& rows, const std::string& baseline, Intervals& intervals) {
  const std::string first = rows[0].is_declared ? rows[0].variant : "";
  std::stable_sort(rows.begin(), rows.end(),
                   [](const auto& a, const auto& b) { return a.time.centre < b.time.centre; });
  const auto ratio = [&](const RankedRow& under, const RankedRow& over) {
    return intervals.ratio(under.time, over.time, pooled_noise(under.time, over.time));
  };
  auto base = std::find_if(rows.begin(), rows.end(), [&](const RankedRow& row) { return is_variant(row, baseline); });
  if (base == rows.end()) base = first.empty() ? base - 1 : std::ranges::find(rows, first, &RankedRow::variant);
  base->is_baseline = true;

  std::size_t leader = 0;  // Each row is set against the first of its tie, so that ties do not chain.
  for (std::size_t n = 0; n < rows.size(); ++n) {
    const Ratio behind = ratio(rows[leader], rows[n]);
    if (behind.significant() && behind.value > 1 + kTie) leader = n;
    if (leader != n) rows[leader].tied = rows[n].tied = true;
    rows[n].place = static_cast<int>(leader) + 1;
    if (!rows[n].is_baseline) rows[n].speedup = ratio(rows[n], *base);
  }
}

/// The rows of one job, in whatever state, and what tells them apart.
struct Rivals {
  std::vector<Row> rows;
  std::vector<std::string> variants;
  std::vector<std::string> fail_as;
};

/// The same for two jobs whose named axes only stand in another order.
std::string in_any_order(const std::string& job) {
  std::vector<std::string> parts = split(job, "/");
  const auto is_unnamed = [](const std::string& part) { return part.find(':') == std::string::npos; };
  std::sort(std::stable_partition(parts.begin(), parts.end(), is_unnamed), parts.end());
  return fmt::format("{}", fmt::join(parts, "/"));
}

Groups<Rivals> rivals_in(const std::vector<Run>& runs, const Pattern& filter) {
  Run all;  // One file's families say what the rows of all are.
  for (const Run& run : runs) all.families.insert(all.families.end(), run.families.begin(), run.families.end());
  const auto kernel_of = [](const Role& role) { return role.job.substr(0, role.job.find('/')) + "/" + role.variant; };
  std::unordered_map<std::string, int> runs_with;
  std::unordered_map<std::string, std::string> failures;
  for (const Run& run : runs) {
    for (const Row& row : run.rows) {
      ++runs_with[without_time_suffix(row.name)];
      if (row.status == Status::kFailed)
        failures.try_emplace(kernel_of(role_of(row, all)), without_time_suffix(row.name));
    }
  }
  Groups<Rivals> jobs;
  std::unordered_map<std::string, std::string> spellings;
  for (const Run& run : runs) {
    for (const Row& row : run.rows) {
      if (!filter.matches(row.name)) continue;
      const Role role = role_of(row, all);
      const bool is_in_several = runs_with[without_time_suffix(row.name)] > 1;
      Rivals& rivals = jobs[spellings.try_emplace(in_any_order(role.job), role.job).first->second];
      rivals.rows.push_back(row);
      rivals.variants.push_back(role.variant + (is_in_several ? " (" + run.source + ")" : ""));
      const auto failure = failures.find(kernel_of(role));
      rivals.fail_as.push_back(failure == failures.end() ? "" : failure->second);
    }
  }
  return jobs;
}

void add_job(const std::string& name, Rivals rivals, Ranking& ranking) {
  std::vector<Row*> all;
  for (Row& row : rivals.rows) all.push_back(&row);
  if (keep_to_one_clock(all))
    ranking.notes.push_back(
        name + " goes by real_time, which includes the launch, since not all of its rows have a kernel_time.");
  RankedJob job{name, {}, std::ranges::any_of(all, &Row::has_kernel_time)};
  for (std::size_t n = 0; n < all.size(); ++n) {
    const Row& row = *all[n];
    if (row.status == Status::kFailed) ranking.failed.push_back(row);
    const Series* const series = row.series(kBestTime);
    if (series == nullptr) continue;
    job.rows.push_back({.name = row.name,
                        .variant = rivals.variants[n],
                        .parts = parts_of(row),
                        .is_declared = !row.parts.family.empty(),
                        .is_on_host = row.depends_on == "host",
                        .time = time_of(row, *series),
                        .pct_of_bound = row.centre("pct_of_bound"),
                        .label = row.label,
                        .warning = row.warning,
                        .unchecked = row.unchecked,
                        .fails_as = rivals.fail_as[n]});
    for (const std::string& counter : ranking.counters) {
      if (const auto value = row.centre(counter)) job.rows.back().counters[counter] = *value;
    }
    if (job.rows.back().time.centre > 0) continue;
    ranking.warnings.push_back(row.name + " has a time of 0, and is left out");
    job.rows.pop_back();
  }
  if (job.rows.empty()) return;
  // The one tuning point that can run has still won its job.
  const bool has_rival = job.rows.size() > 1 || (all.size() > 1 && job.rows[0].is_declared);
  if (has_rival) {
    ranking.jobs.push_back(std::move(job));
  } else {
    ranking.alone.push_back(without_time_suffix(job.rows[0].name));
  }
}

/// A row that leads although it was throttled has led. That warning stands last, so a text that starts with it has no
/// other.
bool may_flatter(const std::string& warning) {
  return !warning.empty() && !warning.starts_with("the card was throttled");
}

void require_counter(const std::vector<RankedJob>& jobs, const std::string& counter) {
  for (const RankedJob& job : jobs) {
    if (std::ranges::any_of(job.rows, [&](const RankedRow& row) { return row.counters.contains(counter); })) return;
  }
  const bool is_hardwares = Metric(counter).source == Metric::Source::kHardware;
  throw InputError(
      fmt::format("no ranked row has a counter '{}'{}", counter, is_hardwares ? ": run with --hardware_counters" : ""));
}

}  // namespace

std::string RankedJob::doubt_on(const RankedRow& row) const {
  const auto is_whole = [](const RankedRow& rival) {
    return rival.fails_as.empty() && !may_flatter(rival.warning) && rival.unchecked.empty();
  };
  if (!row.fails_as.empty()) return "it has failed as " + row.fails_as;
  if (may_flatter(row.warning)) return row.warning;
  return row.unchecked.empty() || std::ranges::none_of(rows, is_whole) ? "" : "not checked: " + row.unchecked;
}

const RankedRow* RankedJob::winner() const {
  const auto found = std::ranges::find_if(rows, [&](const RankedRow& row) { return doubt_on(row).empty(); });
  return found == rows.end() ? nullptr : &*found;
}

std::vector<const RankedRow*> RankedJob::ties() const {
  const RankedRow* const best = winner();
  std::vector<const RankedRow*> tied;
  for (const RankedRow& row : rows) {
    if (best != nullptr && &row != best && row.place == best->place && doubt_on(row).empty()) tied.push_back(&row);
  }
  return tied;
}

Ranking rank(const std::vector<Run>& runs, const Pattern& filter, const std::string& baseline,
             const std::vector<std::string>& counters) {
  Ranking ranking;
  ranking.counters = counters;
  for (const Run& run : runs) {
    ranking.warnings.insert(ranking.warnings.end(), run.warnings.begin(), run.warnings.end());
    for (const auto& [name, first, other] :
         context_differences({{.context = runs[0].context}}, {{.context = run.context}}))
      ranking.warnings.push_back(
          fmt::format("the {} differs: {} in {}, {} in {}", name, first, runs[0].source, other, run.source));
  }
  for (auto& [job, rivals] : rivals_in(runs, filter).items) add_job(job, std::move(rivals), ranking);
  Intervals intervals(1, kTieRisk, kNoiseInProcess);
  bool baseline_found = baseline.empty();
  for (RankedJob& job : ranking.jobs) {
    order(job.rows, baseline, intervals);
    for (const RankedRow& row : job.rows) baseline_found = baseline_found || is_variant(row, baseline);
  }
  if (ranking.jobs.empty()) return ranking;
  for (const std::string& counter : counters) require_counter(ranking.jobs, counter);
  if (!baseline_found)
    throw InputError("no job has a variant '" + baseline + "'; one that it has is '" +
                     ranking.jobs[0].rows.back().variant + "'");
  return ranking;
}

}  // namespace warpmark::tools
