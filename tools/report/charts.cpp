#include "tools/report/charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <unordered_map>

#include "results/groups.hpp"
#include "results/metric.hpp"
#include "tools/print/history_output.hpp"

namespace warpmark::tools {
namespace {

using Entries = std::vector<const Entry*>;

/// `32`, `4KiB`, `1GiB`.
std::optional<double> number_in(const std::string& text) {
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  const std::map<std::string, double> units{{"", 1}, {"B", 1}, {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}};
  const auto unit = units.find(end);
  return end == text.c_str() || unit == units.end() || !std::isfinite(value) ? std::nullopt
                                                                             : std::optional(value * unit->second);
}

/// By its bound. Without one, a row with hardly any arithmetic for each byte is.
bool is_about_bytes(const Row& row) {
  if (!row.bound.empty() && row.bound != "own") return Metric(row.bound).unit == Metric::Unit::kBytesPerSecond;
  return row.centre("bytes_per_second") >= 4 * row.centre("flops_per_second").value_or(0);
}

/// A rate if every row has it, since rates compare across sizes; else the time.
std::string metric_for(const Entries& entries) {
  const auto all_have = [&](const char* metric) {
    return std::all_of(entries.begin(), entries.end(), [&](const Entry* entry) {
      return std::any_of(entry->in_run.begin(), entry->in_run.end(),
                         [&](const Row* row) { return row != nullptr && row->centre(metric); });
    });
  };
  const Row* const first = entries[0]->in_run[0];
  const bool streams = first != nullptr && !entries[0]->is_headline && is_about_bytes(*first);
  for (const char* metric :
       {"cycles", streams ? "bytes_per_second" : "flops_per_second", "bytes_per_second", "items_per_second"}) {
    if (all_have(metric)) return metric;
  }
  return kBestTime;
}

/// The error bar spans the repetitions, or the quartiles of a single one's samples.
std::optional<Point> point_of(const Row* row, const std::string& metric) {
  const Series* const series = row == nullptr ? nullptr : row->series(metric);
  if (series == nullptr) return std::nullopt;
  const double y = series->centre().value_or(0);
  const double half = series->stddev.value_or(y * row->centre("noise_pct").value_or(0) / 200);
  Point point{
      .y = y, .low = y - half, .high = y + half, .note = row->label, .pct_of_bound = row->centre("pct_of_bound")};
  if (series->samples.size() > 1) {
    point.low = *std::min_element(series->samples.begin(), series->samples.end());
    point.high = *std::max_element(series->samples.begin(), series->samples.end());
  }
  return point;
}

Chart bars(const std::string& title, const Entries& entries, const std::vector<std::string>& runs, bool one_job) {
  Chart chart{title, metric_for(entries)};
  for (std::size_t run = 0; run < runs.size(); ++run) {
    Curve& curve = chart.curves.emplace_back(Curve{runs[run]});
    for (std::size_t n = 0; n < entries.size(); ++n) {
      auto point = point_of(entries[n]->in_run[run], chart.metric);
      if (!point) continue;
      point->x = static_cast<double>(n);
      const std::string name = without_time_suffix(entries[n]->full_name);
      point->label =
          one_job ? entries[n]->role.variant : name.substr(name.starts_with(title + "/") ? title.size() + 1 : 0);
      curve.points.push_back(*point);
    }
  }
  return chart;
}

struct Sweep {
  std::size_t axis = 0;
  Entries entries;
};

/// The type, the variant and the other axes: what stays the same along a line.
std::string line_name(const Name& name, std::size_t axis) {
  std::string text = name.variant + name.type_in_brackets();
  for (std::size_t n = 0; n < name.axes.size(); ++n) text += n == axis ? "" : "/" + name.axes[n].text();
  return text;
}

/// A line for each numeric axis along which three rows or more differ in nothing else. Returns the rows on them.
std::set<const Entry*> find_sweeps(const Entries& entries, Groups<Groups<Sweep>>& by_axis) {
  const auto key = [](const Name& name, std::size_t axis) {
    return fmt::format("{} {} {}", axis, name.axes[axis].name, line_name(name, axis));
  };
  std::unordered_map<std::string, int> company;
  for (const Entry* entry : entries) {
    for (std::size_t axis = 0; axis < entry->name.axes.size(); ++axis)
      company[key(entry->name, axis)] += number_in(entry->name.axes[axis].value) ? 1 : 0;
  }
  std::set<const Entry*> swept;
  for (const Entry* entry : entries) {
    for (std::size_t axis = 0; axis < entry->name.axes.size(); ++axis) {
      const auto& [name, value] = entry->name.axes[axis];
      if (!number_in(value) || company[key(entry->name, axis)] < 3) continue;
      Sweep& sweep = by_axis[name.empty() ? fmt::format("argument {}", axis + 1) : name][line_name(entry->name, axis)];
      sweep.axis = axis;
      sweep.entries.push_back(entry);
      swept.insert(entry);
    }
  }
  return swept;
}

Curve curve_of(const std::string& name, const Sweep& sweep, std::size_t run, const std::string& metric) {
  Curve curve{name};
  for (const Entry* entry : sweep.entries) {
    auto point = point_of(entry->in_run[run], metric);
    if (!point) continue;
    point->label = entry->name.axes[sweep.axis].value;
    point->x = number_in(point->label).value_or(0);
    curve.points.push_back(*point);
  }
  std::sort(curve.points.begin(), curve.points.end(), [](const Point& a, const Point& b) { return a.x < b.x; });
  return curve;
}

void add_line_charts(const std::string& lead, const std::string& axis, const Groups<Sweep>& sweeps,
                     const std::vector<std::string>& runs, std::vector<Chart>& charts) {
  const std::size_t count = sweeps.items.size();
  const std::size_t parts = (count - 1) / (kMostSeries / runs.size()) + 1;
  for (std::size_t part = 0; part < parts; ++part) {
    const std::size_t first = part * count / parts;
    const std::size_t end = (part + 1) * count / parts;
    Entries all;
    for (std::size_t n = first; n < end; ++n)
      all.insert(all.end(), sweeps.items[n].second.entries.begin(), sweeps.items[n].second.entries.end());
    Chart& chart =
        charts.emplace_back(Chart{.title = lead + axis, .metric = metric_for(all), .x_title = axis, .log_x = true});
    for (std::size_t n = first; n < end; ++n) {
      for (std::size_t run = 0; run < runs.size(); ++run) {
        const auto& [name, sweep] = sweeps.items[n];
        chart.curves.push_back(curve_of(runs.size() == 1 ? name : name + ", " + runs[run], sweep, run, chart.metric));
      }
    }
  }
}

Entries measured_in(const Section& section) {
  Entries entries;
  for (const Entry& entry : section.entries) {
    const auto has_time = [](const Row* row) { return row != nullptr && row->centre("real_time"); };
    if (std::any_of(entry.in_run.begin(), entry.in_run.end(), has_time)) entries.push_back(&entry);
  }
  return entries;
}

Groups<Entries> by_job(const Entries& entries) {
  Groups<Entries> jobs;
  for (const Entry* entry : entries) jobs[entry->role.job].push_back(entry);
  return jobs;
}

constexpr std::ptrdiff_t kMostBars = 30;

/// A line for each variant if one number is tuned, and else bars for the fastest points.
void add_tuning_chart(const std::string& job, Entries entries, const std::vector<std::string>& runs,
                      std::vector<Chart>& charts) {
  Groups<Groups<Sweep>> sweeps;
  if (find_sweeps(entries, sweeps).size() == entries.size() && sweeps.items.size() == 1)
    return add_line_charts(job + ", by ", sweeps.items[0].first, sweeps.items[0].second, runs, charts);
  std::ranges::stable_sort(entries, {}, [](const Entry* entry) {
    return point_of(entry->in_run[0], kBestTime).value_or(Point{.y = std::numeric_limits<double>::infinity()}).y;
  });
  const bool is_cut = std::ssize(entries) > kMostBars;
  const std::string title = is_cut ? fmt::format("{}: the fastest {} of {}", job, kMostBars, entries.size()) : job;
  if (is_cut) entries.resize(kMostBars);
  charts.push_back(bars(title, entries, runs, true));
}

}  // namespace

std::vector<Chart> charts_of(const Section& section, const std::vector<std::string>& runs) {
  std::vector<Chart> charts;
  const Entries measured = measured_in(section);
  if (section.is_tuning()) {
    for (const auto& [job, entries] : by_job(measured).items) add_tuning_chart(job, entries, runs, charts);
    return charts;
  }
  Groups<Groups<Sweep>> sweeps;
  const std::set<const Entry*> swept = find_sweeps(measured, sweeps);
  for (const auto& [axis, lines] : sweeps.items) add_line_charts("By ", axis, lines, runs, charts);

  const auto add_bars = [&](const std::string& title, const Entries& entries, bool one_job) {
    for (auto first = entries.begin(); first != entries.end(); first += std::min(kMostBars, entries.end() - first)) {
      charts.push_back(bars(title, {first, first + std::min(kMostBars, entries.end() - first)}, runs, one_job));
    }
  };
  // A job with a row that is on no line gets bars for all of its rows, so that each has something to be compared with.
  Groups<Entries> alone;
  for (const auto& [job, entries] : by_job(measured).items) {
    if (std::all_of(entries.begin(), entries.end(), [&](const Entry* entry) { return swept.contains(entry); }))
      continue;
    if (entries.size() == 1) alone[section.family + entries[0]->name.type_in_brackets()].push_back(entries[0]);
    if (entries.size() > 1) add_bars(job, entries, true);
  }
  for (const auto& [title, entries] : alone.items) add_bars(title, entries, false);
  return charts;
}

std::optional<Chart> headline_of(const Section& section, const std::vector<std::string>& runs) {
  const auto jobs = by_job(measured_in(section)).items;
  std::size_t most = 0;
  for (const auto& job : jobs) most = std::max(most, job.second.size());
  const auto weight = [&](const Entries& entries) {
    return std::pair(4 * entries.size() >= 3 * most,
                     point_of(entries.back()->in_run[0], "real_time").value_or(Point()).y);
  };
  const auto best = std::max_element(jobs.begin(), jobs.end(),
                                     [&](const auto& a, const auto& b) { return weight(a.second) < weight(b.second); });
  return best == jobs.end() ? std::nullopt : std::optional(bars(best->first, best->second, runs, true));
}

std::optional<Chart> roofline_of(const Run& run) {
  if (!run.ceilings.contains("dram_read") || !run.ceilings.contains("fma_float")) return std::nullopt;
  Groups<std::vector<Point>> families;
  double least = 1;
  double most = 100;
  for (const Row& row : run.rows) {
    const double bytes = row.centre("bytes_per_second").value_or(0);
    const double flops = row.centre("flops_per_second").value_or(0);
    // Rows far under their ceiling would only stretch the scale.
    if (bytes <= 0 || flops <= 0 || row.centre("pct_of_bound").value_or(0) < 5 || row.clock == "host") continue;
    const Name name = parts_of(row);
    families[name.family].push_back({.x = flops / bytes,
                                     .y = flops,
                                     .low = flops,
                                     .high = flops,
                                     .note = without_time_suffix(row.name) + " " + row.label,
                                     .name = name.variant + name.type_in_brackets()});
    least = std::min(least, flops / bytes / 2);
    most = std::max(most, 2 * flops / bytes);
  }
  if (families.items.empty()) return std::nullopt;

  Chart chart{.title = "Roofline",
              .metric = "flops_per_second",
              .x_title = "flops for each byte that the job needs",
              .log_x = true,
              .large = true};
  const double read = run.ceilings.at("dram_read");
  for (const char* ceiling : {"fma_float", "fma_double", "tensor_bf16"}) {
    if (!run.ceilings.contains(ceiling)) continue;
    const double peak = run.ceilings.at(ceiling);
    const auto corner = [&](double x) { return Point{.x = x, .y = std::min(peak, x * read)}; };
    chart.curves.push_back({"Ceiling: " + Metric(ceiling).words,
                            {corner(least), corner(peak / read), corner(std::max(most, peak / read))},
                            true,
                            false});
  }
  for (const auto& [family, points] : families.items) {
    if (chart.curves.size() < 3 * kMostSeries) chart.curves.push_back({family, points, false, true});
  }
  return chart;
}

Chart trend_of(const Trend& trend) {
  constexpr std::size_t kMostMarks = 60;
  Chart chart{trend.title(), kBestTime, "commit", {{trend.machine, {}, true, trend.values.size() <= kMostMarks}}};
  for (std::size_t n = 0; n < trend.values.size(); ++n) {
    chart.curves[0].points.push_back(
        {.x = static_cast<double>(n), .y = trend.values[n], .label = when(*trend.runs[n]).substr(0, 10)});
  }
  for (const ChangePoint& change : trend.changes) chart.rules.push_back(static_cast<double>(change.index) - 0.5);
  return chart;
}

}  // namespace warpmark::tools
