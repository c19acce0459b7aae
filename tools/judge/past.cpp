#include "tools/judge/past.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include "results/noise.hpp"
#include "tools/judge/comparison.hpp"
#include "tools/judge/levels.hpp"
#include "tools/judge/lineage.hpp"
#include "tools/model/programs.hpp"

namespace warpmark::tools {
namespace {

/// One row through the history.
struct Course {
  Sides sides;                // Its base is the newest run that has the metric, if any does.
  std::vector<Step> steps{};  // Those commits at which its figure is positive.
  std::vector<double> of_last_commit{};
  bool expected = false;
};

class Courses {
 public:
  Courses(const History& past, const Metric& metric) : sign_(metric.higher_is_better ? -1 : 1) {
    std::map<std::string, const Run*> last_of_program;
    for (const Run& run : past.runs) last_of_program[program_of(run)] = &run;
    for (const Run& run : past.runs) {
      const bool is_newest = commit_of(run).empty() ? &run == last_of_program[program_of(run)]
                                                    : is_same_commit(commit_of(run), commit_of(past.runs.back()));
      for (const Row& benchmark : run.rows) {
        Course& course = (*this)[benchmark.name];
        const std::optional<double> figure = benchmark.centre(metric.name);
        course.expected = (course.expected && is_newest) || (is_newest && (figure || benchmark.level.open));
        if (figure) course.sides.base.assign(1, &benchmark);
        if (figure > 0) add_step(course, {log_of(*figure), commit_of(run), benchmark.level.open});
      }
    }
  }

  Course& operator[](const std::string& name) {
    const auto [entry, added] = index_.try_emplace(name, all_.size());
    if (added) all_.push_back({.sides = {name}});
    return all_[entry->second];
  }

  [[nodiscard]] const std::vector<Course>& all() const { return all_; }
  [[nodiscard]] double log_of(double figure) const { return sign_ * std::log(figure); }
  [[nodiscard]] double figure_of(double log) const { return std::exp(sign_ * log); }

 private:
  /// The runs of one commit count once, by their median.
  static void add_step(Course& course, Step step) {
    if (!course.steps.empty() && is_same_commit(course.steps.back().commit, step.commit)) {
      course.steps.pop_back();
    } else {
      course.of_last_commit.clear();
    }
    course.of_last_commit.push_back(step.log);
    step.log = median_of(course.of_last_commit);
    course.steps.push_back(std::move(step));
  }

  double sign_;
  std::vector<Course> all_;
  std::unordered_map<std::string, std::size_t> index_;
};

/// Names that are never the same twice, as containers have, tell nothing.
Machines machines_of(const History& past, const Run& now) {
  Machines machines{.are_virtual = now.is_virtual(), .have_other_cards = now.is_on_other_card()};
  std::multiset<std::string> identities;
  for (const Run& run : past.runs) identities.insert(identity_of(run));
  const std::string newest = past.runs.empty() ? "" : identity_of(past.runs.back());
  if (newest.empty() || identity_of(now).empty()) return machines;
  machines.are_same = identities.count(identity_of(now)) == identities.size();
  machines.are_strangers = !identities.contains(identity_of(now)) && identities.count(newest) > 1;
  return machines;
}

/// On a strange machine, a row that does not say what it depends on may depend on the host.
std::optional<double> floor_of(const Course& course, Machines machines, const Metric& metric) {
  const auto floor = noise_floor(*first_with(course.sides.now, Status::kMeasured), machines);
  if (floor && metric.follows_time()) return floor;
  return machines.are_strangers && is_time(metric.name) ? std::optional(kFloorBetweenHosts) : std::nullopt;
}

void widen_to_floor(Level& level, const Course& course, std::optional<double> floor, const Intervals& intervals) {
  if (floor) level.margin = std::max(course.steps.size() > 1 ? level.margin : 0, intervals.margin(*floor));
  level.creep_limit = std::max(level.creep_limit, level.margin);
}

void judge_by_level(RowComparison& row, const Sides& sides, const Level& level, const Courses& courses,
                    const Metric& metric, Machines machines) {
  constexpr double kDeviationsInMargin = 4;
  const Row& now = *first_with(sides.now, Status::kMeasured);
  const double ordinary = std::max(ordinary_deviation(now, machines), level.margin / kDeviationsInMargin);
  const auto judge_from = [&](double log) {
    row.base = Sample{.centre = courses.figure_of(log), .count = level.commits};
    const double ratio = row.now->centre / row.base->centre;
    row.ratio = {ratio, ratio / std::exp(level.margin), ratio * std::exp(level.margin), Evidence::kHistory, ordinary};
    if (runs_with(sides.now, metric) == 1) allow_for_one_process(*row.ratio, now, metric);
    judge(row, sides, metric);
  };
  judge_from(level.log);
  const double log = courses.log_of(row.now->centre);
  const double noticeable = std::max(std::log1p(row.threshold), level.margin);
  const double lasting = std::min(log, level.log_of_last_two);
  if (row.fails_gate || lasting - level.origin.log <= noticeable) return;
  row.creep = {row.now->centre / courses.figure_of(level.origin.log), level.origin.runs_ago, level.origin.commit};
  if (level.origin.runs_ago == 0) row.creep.reset();
  if (log - level.anchor.log > level.creep_limit && lasting - level.anchor.log > noticeable)
    judge_from(level.anchor.log);
}

}  // namespace

Comparison compare_with_past(const History& past, const std::vector<Run>& now, const CompareOptions& options) {
  Comparison result{.metric = options.metric, .threshold = options.thresholds.otherwise, .warnings = past.warnings};
  if (!past.runs.empty()) result.context = machine_differences({{.context = past.runs.back().context}}, now);
  Courses courses(past, options.metric);
  for (const Run& run : now) {
    result.warnings.insert(result.warnings.end(), run.warnings.begin(), run.warnings.end());
    for (const Row& benchmark : run.rows) courses[benchmark.name].sides.now.push_back(&benchmark);
  }

  const Machines machines = machines_of(past, now[0]);
  const auto is_wanted = [&](const Course& course) {
    const bool is_there = course.expected || first_with(course.sides.now, Status::kSkipped) == nullptr;
    return is_there && (course.expected || !course.sides.now.empty()) && options.filter.matches(course.sides.name);
  };
  Intervals intervals(std::count_if(courses.all().begin(), courses.all().end(), is_wanted), kFalseAlarmRisk,
                      kAssumedNoise);
  for (const Course& course : courses.all()) {
    std::optional<RowComparison> row = is_wanted(course) ? describe(course.sides, options) : std::nullopt;
    if (!row) {
      if (first_with(course.sides.now, Status::kSkipped) != nullptr && options.filter.matches(course.sides.name))
        ++result.skipped;
      continue;
    }
    if (has_ratio(*row) && course.steps.size() > 1) {
      Level level = level_of(course.steps, row->threshold);
      widen_to_floor(level, course, floor_of(course, machines, options.metric), intervals);
      judge_by_level(*row, course.sides, level, courses, options.metric, machines);
    } else if (row->base && row->now) {
      judge_two_runs(*row, course.sides, options.metric, machines, intervals);
    }
    result.rows.push_back(std::move(*row));
  }
  return result;
}

}  // namespace warpmark::tools
