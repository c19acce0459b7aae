#include "tools/judge/trends.hpp"

#include <algorithm>
#include <unordered_map>

#include "results/clocks.hpp"
#include "results/names.hpp"

namespace warpmark::tools {
namespace {

/// The rows of one name on one kind of machine that have a positive figure, and the run of each.
struct Appearances {
  std::string machine;
  std::vector<const Row*> rows{};
  std::vector<const Run*> runs{};
};

std::vector<Appearances> appearances_in(const std::vector<Run>& runs, const std::string& metric) {
  std::vector<Appearances> all;
  std::map<std::string, std::unordered_map<std::string_view, std::size_t>> index;
  for (const Run& run : runs) {
    const std::string machine = machine_of(run);
    auto& of_machine = index[machine];
    for (const Row& row : run.rows) {
      if (row.centre(metric).value_or(0) <= 0) continue;
      const auto [entry, added] = of_machine.try_emplace(row.name, all.size());
      if (added) all.push_back({machine});
      all[entry->second].rows.push_back(&row);
      all[entry->second].runs.push_back(&run);
    }
  }
  return all;
}

/// One trend, unless the clock changes on the way. Then the events see all of it, and the kernel time sees more finely.
std::vector<Trend> trends_of(const Appearances& seen, const std::string& metric) {
  const std::string& name = seen.rows[0]->name;
  const bool is_traced = std::ranges::any_of(seen.rows, &Row::has_kernel_time);
  const bool has_two_clocks = is_traced && std::ranges::any_of(seen.rows, is_untraced) && metric != "real_time" &&
                              Metric(metric).follows_time();
  Trend whole{.name = name, .machine = seen.machine, .runs = seen.runs};
  if (!has_two_clocks) {
    for (const Row* row : seen.rows) whole.values.push_back(row->centre(metric).value_or(0));
    whole.is_of_kernel_time = is_traced;
    return {whole};
  }
  whole.clock = "real_time";
  Trend traced{.name = name, .machine = seen.machine, .is_of_kernel_time = true, .clock = kKernelTime};
  for (std::size_t n = 0; n < seen.rows.size(); ++n) {
    Row row = *seen.rows[n];
    if (row.has_kernel_time()) {
      traced.runs.push_back(seen.runs[n]);
      traced.values.push_back(row.centre(metric).value_or(0));
    }
    drop_kernel_time(row);
    whole.values.push_back(row.centre(metric).value_or(0));
  }
  return {whole, traced};
}

}  // namespace

std::vector<Difference<std::string>> Trend::also_new_at(const ChangePoint& change) const {
  return context_differences({{.context = runs[change.index - 1]->context}},
                             {{.context = runs[change.index]->context}});
}

std::string Trend::title() const { return without_time_suffix(name) + (clock.empty() ? "" : " (" + clock + ")"); }

std::vector<Trend> find_trends(const std::vector<Run>& runs, const std::string& metric, const Pattern& filter,
                               double threshold) {
  std::vector<Trend> trends;
  for (const Appearances& seen : appearances_in(runs, metric)) {
    if (filter.matches(seen.rows[0]->name)) std::ranges::move(trends_of(seen, metric), std::back_inserter(trends));
  }
  if (trends.empty()) throw InputError("nothing to follow: no selected benchmark of the history has " + metric);
  for (Trend& trend : trends) trend.changes = find_change_points(trend.values, threshold);
  std::stable_sort(trends.begin(), trends.end(), [](const Trend& a, const Trend& b) { return a.machine < b.machine; });
  return trends;
}

}  // namespace warpmark::tools
