#include "tools/print/history_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "tools/judge/lineage.hpp"
#include "tools/print/numbers.hpp"

namespace warpmark::tools {
namespace {

/// The whole series in a few characters, each the median of its share. Its height is at least 10%, so that noise stays
/// flat.
std::string sparkline(const std::vector<double>& values) {
  constexpr std::array kBars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto count = static_cast<std::ptrdiff_t>(values.size());
  const std::ptrdiff_t width = std::min<std::ptrdiff_t>(count, 24);
  std::vector<double> logs(width);
  for (std::ptrdiff_t n = 0; n < width; ++n) {
    logs[n] = std::log(median_of({values.begin() + n * count / width, values.begin() + (n + 1) * count / width}));
  }
  const auto [low, high] = std::minmax_element(logs.begin(), logs.end());
  std::string text;
  for (const double value : logs)
    text += kBars[std::lround((kBars.size() - 1) * (value - *low) / std::max(*high - *low, 0.1))];
  return text;
}

void add_change(const Trend& trend, const ChangePoint& change, const Metric& metric, Table& table, Json& list) {
  const Run& run = *trend.runs[change.index];
  std::vector<std::string> also;
  Json also_json = Json::array();
  for (const auto& [name, base, now] : trend.also_new_at(change)) {
    also.push_back(fmt::format("the {} changed from {} to {}", name, base, now));
    also_json.push_back({{"name", name}, {"base", base}, {"new", now}});
  }
  const bool worse = (change.ratio > 1) != metric.higher_is_better;
  table.lines.push_back({{worse ? "slower" : "faster", trend.title(), when(run), ratio_text(change.ratio)},
                         worse ? Tone::kBad : Tone::kGood,
                         fmt::format("{}", fmt::join(also, "; "))});
  list.push_back({{"name", trend.name},
                  {"commit", run.about("commit")},
                  {"ratio", change.ratio},
                  {"previous_commit", trend.runs[change.index - 1]->about("commit")},
                  {"date", run.about("date")},
                  {"machine", trend.machine},
                  {"context_differences", also_json}});
  if (!trend.clock.empty()) list.back()["clock"] = trend.clock;
}

}  // namespace

std::string when(const Run& run) {
  const std::string commit = commit_of(run);
  if (commit.empty()) return run.about("date");
  return commit.find_first_not_of("0123456789abcdef") == std::string::npos ? commit.substr(0, 12) : commit;
}

Document to_document(const std::vector<Trend>& trends, const Metric& metric, double threshold) {
  Document document{.command = "history"};
  std::vector<Table> courses;
  const bool has_kernel_time = std::ranges::any_of(trends, &Trend::is_of_kernel_time);
  const std::string followed = metric.name == kBestTime && !has_kernel_time ? "real_time" : metric.name;
  Json changes = Json::array();
  Json series = Json::array();
  for (const Trend& trend : trends) {
    if (courses.empty() || courses.back().title != "Trends on " + trend.machine) {
      courses.push_back(
          {"Trends on " + trend.machine, {{"Benchmark"}, {"Runs", true}, {"First", true}, {"Last", true}, {"Trend"}}});
      document.tables.push_back(
          {"Changes on " + trend.machine, {{"Change"}, {"Benchmark", false, true}, {"Commit"}, {"Ratio", true}}});
    }
    courses.back().lines.push_back(
        {{trend.title(), std::to_string(trend.values.size()), metric.text(trend.values.front()),
          metric.text(trend.values.back()), sparkline(trend.values)}});
    series.push_back({{"name", trend.name},
                      {"machine", trend.machine},
                      {"runs", trend.values.size()},
                      {"first", trend.values.front()},
                      {"last", trend.values.back()}});
    if (!trend.clock.empty()) series.back()["clock"] = trend.clock;
    document.cases.push_back(
        {trend.name, TestCase::Result::kPassed, counted(trend.changes.size(), "change") + " on " + trend.machine});
    for (const ChangePoint& change : trend.changes) add_change(trend, change, metric, document.tables.back(), changes);
  }
  document.tables.insert(document.tables.end(), courses.begin(), courses.end());
  document.closing = fmt::format("{} of {} in {} on {} (threshold {:g}%).", counted(changes.size(), "change"),
                                 with_direction(followed, metric), counted(trends.size(), "trend"),
                                 counted(courses.size(), "machine"), 100 * threshold);
  document.json = {
      {"metric", followed}, {"threshold", threshold}, {"changes", std::move(changes)}, {"trends", std::move(series)}};
  return document;
}

}  // namespace warpmark::tools
