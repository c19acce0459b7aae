#include "tools/judge/trends.hpp"

#include <algorithm>
#include <unordered_map>

namespace warpmark::tools {

std::vector<Difference<std::string>> Trend::also_new_at(const ChangePoint& change) const {
  return context_differences({{.context = runs[change.index - 1]->context}},
                             {{.context = runs[change.index]->context}});
}

std::vector<Trend> find_trends(const std::vector<Run>& runs, const std::string& metric, const Pattern& filter,
                               double threshold) {
  std::vector<Trend> trends;
  std::map<std::string, std::unordered_map<std::string_view, std::size_t>> index;
  for (const Run& run : runs) {
    const std::string machine = machine_of(run);
    auto& of_machine = index[machine];
    for (const Benchmark& benchmark : run.benchmarks) {
      const double value = benchmark.centre(metric).value_or(0);
      if (value <= 0) continue;
      const auto [entry, added] = of_machine.try_emplace(benchmark.name, trends.size());
      if (added) trends.push_back({benchmark.name, machine});
      trends[entry->second].runs.push_back(&run);
      trends[entry->second].values.push_back(value);
    }
  }
  std::erase_if(trends, [&](const Trend& trend) { return !filter.matches(trend.name); });
  if (trends.empty()) throw InputError("nothing to follow: no selected benchmark of the history has " + metric);
  for (Trend& trend : trends) trend.changes = find_change_points(trend.values, threshold);
  std::stable_sort(trends.begin(), trends.end(), [](const Trend& a, const Trend& b) { return a.machine < b.machine; });
  return trends;
}

std::vector<Run> current_level(std::vector<Run> runs, const std::string& machine, const std::string& metric) {
  constexpr std::size_t kRecentRuns = 100;  // Enough to know a level and its noise well.
  const auto elsewhere = [&](const Run& run) { return machine_of(run) != machine; };
  if (std::all_of(runs.begin(), runs.end(), elsewhere)) {
    throw InputError("nothing to compare: the history has no run from this kind of machine (" + machine +
                     "); its newest is from " + machine_of(runs.back()));
  }
  std::erase_if(runs, elsewhere);
  runs.erase(runs.begin(), runs.end() - static_cast<std::ptrdiff_t>(std::min(runs.size(), kRecentRuns)));

  std::unordered_map<std::string, const Run*> level_starts;
  for (const Trend& trend : find_trends(runs, metric, Pattern(), kSmallestChange)) {
    if (trend.runs.back() == &runs.back())
      level_starts[trend.name] = trend.runs[trend.changes.empty() ? 0 : trend.changes.back().index];
  }
  for (Run& run : runs) {
    std::erase_if(run.benchmarks, [&](const Benchmark& benchmark) {
      const auto start = level_starts.find(benchmark.name);
      return start == level_starts.end() || &run < start->second;
    });
    if (&run != &runs.back()) run.context.clear();  // A driver of months ago is no difference to warn of.
  }
  std::reverse(runs.begin(), runs.end());
  return runs;
}

}  // namespace warpmark::tools
