#include "tools/report/page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>
#include <set>
#include <sstream>

#include "results/claims.hpp"
#include "results/groups.hpp"
#include "tools/print/history_output.hpp"
#include "tools/print/markup.hpp"
#include "tools/print/numbers.hpp"
#include "tools/report/first_screen.hpp"
#include "tools/report/svg.hpp"

namespace warpmark::tools {
namespace {

/// Past this many a page is slow to open. The tables still have every row.
constexpr std::size_t kMostCharts = 400;

constexpr const char* kPageStyle = R"(
body{font:15px/1.45 system-ui,sans-serif;color:var(--ink);background:var(--paper);max-width:1240px;margin:auto;
padding:0 12px 40px;overflow-wrap:anywhere}
h1{font-size:1.6em;margin-bottom:0}h2{margin:1.6em 0 .3em;border-top:1px solid var(--line);padding-top:.6em}
small,.soft{color:var(--soft)}a{color:inherit}code{font-size:.85em}ul{padding-left:1.2em;margin:.3em 0}
.tiles{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(380px,100%),1fr));gap:8px 32px}
.first{grid-template-columns:repeat(auto-fit,minmax(min(420px,100%),1fr))}.first li{margin:.5em 0}
figure{margin:8px 0}figcaption{font-weight:600;margin-bottom:4px}figcaption small{font-weight:400}
svg.chart{width:100%;max-width:480px;display:block}svg.large{min-width:860px;max-width:1100px}
svg text.name{fill:var(--ink);stroke:var(--paper);stroke-width:3;paint-order:stroke}
.bars{display:grid;grid-template-columns:fit-content(45%) 1fr auto;gap:2px 8px;align-items:center;font-size:.85em}
.bars svg{width:100%;height:18px}.bars b{font-weight:400;text-align:right;white-space:nowrap}
.legend{display:flex;flex-wrap:wrap;gap:0 14px;font-size:.8em;margin:2px 0}
.kernels{grid-template-columns:repeat(auto-fit,minmax(min(540px,100%),1fr))}.kernels figure{min-width:0}
pre{font-size:11.5px;line-height:1.35;margin:0;padding:8px;border:1px solid var(--line);overflow-x:auto}
.scroll{overflow-x:auto}table{border-collapse:collapse;font-size:.82em;white-space:nowrap}
td,th{padding:2px 8px;text-align:right;border-bottom:1px solid var(--line)}td:first-child,th:first-child,.note{text-align:left}
.winners{font-size:.95em}.winners td:nth-child(2){font-weight:600}.winners td:nth-child(n+6){white-space:normal}
)";

std::string claim_html(const JudgedClaim& judged) {
  return fmt::format(R"(<li>{} <b>{}</b> <span class="soft">{} {}</span></li>)", xml(judged.claim.taught),
                     name_of(judged.standing), judged.value ? xml("(" + evidence_text(judged) + ")") : "",
                     xml(judged.claim.source));
}

std::string contents_html(const std::vector<Section>& sections) {
  Groups<std::vector<std::string>> links;
  for (std::size_t n = 0; n < sections.size(); ++n) {
    links[sections[n].about == nullptr ? "" : sections[n].about->group].push_back(
        fmt::format(R"(<a href="#family-{}">{}</a>)", n, xml(sections[n].family)));
  }
  std::string html = "<nav><h2>Contents</h2>";
  for (const auto& [group, families] : links.items)
    html += fmt::format("<p>{}{}</p>", group.empty() ? "" : "<b>" + xml(group) + ":</b> ", fmt::join(families, " · "));
  return html + "</nav>";
}

/// Keeps the line breaks, which `xml` would show as control characters.
std::string code_html(const std::string& code) {
  std::istringstream lines(code);
  std::string html;
  for (std::string line; std::getline(lines, line);) html += xml(line) + "\n";
  return html;
}

/// Side by side where the page is wide enough.
std::string kernels_html(const StatedFamily& family) {
  if (family.excerpts.empty()) return "";
  std::string html = R"(<div class="tiles kernels">)";
  for (const Excerpt& excerpt : family.excerpts)
    html += fmt::format("<figure><figcaption>{}</figcaption><pre>{}</pre></figure>", xml(excerpt.title),
                        code_html(excerpt.code));
  return html + R"(</div><p class="soft">The code is in <code>)" + xml(family.file) + "</code>.</p>";
}

std::string introduction_html(const Section& section, std::size_t number, const std::vector<JudgedClaim>& claims) {
  const StatedFamily* const about = section.about;
  std::string html = fmt::format(R"(<h2 id="family-{}">{} <small>{}</small></h2>)", number, xml(section.family),
                                 about == nullptr || about->group == section.family ? "" : xml(about->group));
  if (about == nullptr) return html;
  html += "<p>" + xml(about->explanation) + "</p><ul>";
  for (const JudgedClaim& judged : claims) html += judged.family == section.family ? claim_html(judged) : "";
  return html + "</ul>" + kernels_html(*about);
}

/// The counters, other than times, rates and readings, that are not the same in every row.
std::vector<std::string> telling_counters(const Section& section) {
  std::map<std::string, std::set<std::string>> values;
  for (const Entry& entry : section.entries) {
    if (entry.in_run[0] == nullptr) continue;
    for (const auto& [name, series] : entry.in_run[0]->metrics) {
      if (Metric(name).can_explain() && !name.ends_with("_clock_mhz"))
        values[name].insert(number_text(series.centre().value_or(0)));
    }
  }
  std::vector<std::string> counters;
  constexpr std::size_t kMostColumns = 24;
  for (const auto& [name, distinct] : values) {
    if (distinct.size() > 1 && counters.size() < kMostColumns) counters.push_back(name);
  }
  return counters;
}

std::string counters_html(const Section& section, const std::vector<std::string>& counters) {
  std::vector<std::string> parts;
  for (const std::string& counter : counters) {
    std::set<double> values;
    for (const Entry& entry : section.entries) {
      if (const auto value = entry.in_run[0] == nullptr ? std::nullopt : entry.in_run[0]->centre(counter))
        values.insert(*value);
    }
    if (!values.empty())
      parts.push_back(fmt::format("{} from {} to {}", Metric(counter).words, Metric(counter).text(*values.begin()),
                                  Metric(counter).text(*values.rbegin())));
  }
  return parts.empty() ? ""
                       : R"(<p class="soft">Counters that differ between the rows: )" +
                             xml(fmt::format("{}", fmt::join(parts, "; "))) + ".</p>";
}

std::string row_html(const std::string& name, const Row& row, const std::vector<std::string>& columns) {
  std::string html = "<tr><td>" + xml(name);
  for (const std::string& column : columns)
    html += "<td>" + (row.centre(column) ? Metric(column).text(*row.centre(column)) : "");
  constexpr std::array kStatus{"", "skipped: ", "failed: "};
  return html + R"(<td class="note">)" +
         xml(fmt::format("{}{} {} {}{}", kStatus[static_cast<std::size_t>(row.status)], row.message, row.label,
                         row.warning, row.unchecked.empty() ? "" : " not checked: " + row.unchecked)) +
         "\n";
}

std::string table_html(const Section& section, const std::vector<std::string>& labels,
                       const std::vector<std::string>& counters) {
  std::vector<std::string> columns{"real_time"};
  for (const char* column :
       {kKernelTime, "bytes_per_second", "flops_per_second", "items_per_second", "pct_of_bound", "noise_pct"}) {
    const auto has_it = [&](const Entry& entry) {
      return entry.in_run[0] != nullptr && entry.in_run[0]->centre(column);
    };
    if (std::any_of(section.entries.begin(), section.entries.end(), has_it)) columns.emplace_back(column);
  }
  columns.insert(columns.end(), counters.begin(), counters.end());
  std::string html = fmt::format(R"(<details><summary>{}</summary><div class="scroll"><table><tr><th>Benchmark)",
                                 counted(section.entries.size(), "row"));
  for (const std::string& column : columns)
    html += fmt::format(R"(<th title="{}">{})", xml(column), xml(Metric(column).words));
  for (const Entry& entry : section.entries) {
    for (std::size_t run = 0; run < labels.size(); ++run) {
      if (entry.in_run[run] != nullptr)
        html += row_html(without_time_suffix(entry.full_name) + (labels.size() > 1 ? ", " + labels[run] : ""),
                         *entry.in_run[run], columns);
    }
  }
  return html + "</table></div></details>";
}

/// One word to a shell, whatever it holds.
std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? R"('\'')" : std::string(1, c);
  return word + "'";
}

std::string command_html(const Section& section, const Run& run) {
  if (!section.entries[0].full_name.starts_with(section.family)) return "";
  const std::string whole_name = pattern_for({section.family});
  const std::string filter = whole_name.substr(0, whole_name.size() - 1) + "[</]";
  const std::string program =
      section.about != nullptr || run.about("executable").empty() ? "./bench" : shell_word(run.about("executable"));
  return "<p><code>" + xml(program + " --benchmark_filter=" + shell_word(whole_name == "." ? "." : filter)) +
         "</code></p>";
}

/// Draws while the page's allowance of charts lasts.
class Figures {
 public:
  std::string draw(const std::vector<Chart>& charts) {
    std::string html;
    const std::size_t count = std::min(charts.size(), kMostCharts - drawn_);
    for (std::size_t n = 0; n < count; ++n) html += figure_html(charts[n]);
    drawn_ += count;
    return R"(<div class="tiles">)" + html + "</div>" +
           (count == charts.size() ? "" : "<p><small>Further charts are left out, to keep the page light.</small></p>");
  }

 private:
  std::size_t drawn_ = 0;
};

std::string trends_html(std::vector<Trend> trends, Figures& figures) {
  constexpr std::size_t kMostTrends = 60;
  std::stable_partition(trends.begin(), trends.end(), [](const Trend& trend) { return !trend.changes.empty(); });
  std::vector<Chart> charts;
  std::string changes;
  for (const Trend& trend : trends) {
    if (charts.size() < kMostTrends) charts.push_back(trend_of(trend));
    for (const ChangePoint& change : trend.changes) {
      changes +=
          "<li>" +
          xml(fmt::format("{}: {}× at {}", trend.title(), ratio_text(change.ratio), when(*trend.runs[change.index]))) +
          "</li>";
    }
  }
  return fmt::format(
      "<h2>Trends</h2><p>{} of {}, those that changed first. A dashed line is a change point.</p><ul>{}</ul>{}",
      charts.size(), trends.size(), changes, figures.draw(charts));
}

}  // namespace

std::string report_page(const std::vector<Run>& runs, const std::vector<Trend>& trends) {
  const std::vector<std::string> labels = labels_of(runs);
  const std::vector<Section> sections = sections_of(runs);
  const std::vector<JudgedClaim> claims = judge_claims(runs[0]);
  Figures figures;

  std::string body = first_screen_html(runs, labels, sections, claims);
  if (sections.size() > 1) body += contents_html(sections);
  if (!trends.empty()) body += trends_html(trends, figures);
  if (const auto roofline = is_tuning_run(sections) ? std::nullopt : roofline_of(runs[0])) {
    body +=
        "<h2>Roofline</h2><p>A kernel under the slope is bound by memory, and one under the flat by arithmetic. "
        "One above the slope reuses data on the chip. Rows under 5% of their bound are left out.</p>" +
        figure_html(*roofline);
  }
  for (std::size_t n = 0; n < sections.size(); ++n) {
    const Section& section = sections[n];
    const std::vector<std::string> counters = telling_counters(section);
    body += introduction_html(section, n, claims) + figures.draw(charts_of(section, labels)) +
            counters_html(section, counters) + command_html(section, runs[0]) + table_html(section, labels, counters) +
            "\n";
  }
  return fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,"><title>Warpmark: {}</title><style>{}{}</style></head><body>
{}</body></html>
)",
                     xml(labels[0]), kChartStyle, kPageStyle, body);
}

std::string headline_picture(const std::vector<Run>& runs) {
  std::vector<Section> sections = sections_of(runs);
  std::stable_partition(sections.begin(), sections.end(), std::mem_fn(&Section::is_headline));
  for (const Section& section : sections) {
    if (const auto chart = headline_of(section, labels_of(runs))) return bars_picture(*chart);
  }
  throw InputError("nothing to draw: no benchmark has a time");
}

}  // namespace warpmark::tools
