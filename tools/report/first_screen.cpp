#include "tools/report/first_screen.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "tools/print/history_output.hpp"
#include "tools/print/markup.hpp"
#include "tools/print/numbers.hpp"
#include "tools/print/ranking_output.hpp"
#include "tools/report/svg.hpp"

namespace warpmark::tools {
namespace {

std::string header_html(const std::vector<Run>& runs, const std::vector<std::string>& labels) {
  const std::string card = runs[0].about("gpu_name");
  std::string html = "<h1>" + xml(card.empty() ? labels[0] : card) + "</h1>";
  for (const Run& run : runs) {
    std::vector<std::string> facts{machine_of(run)};
    for (const auto& [key, title] :
         {std::pair{"gpu_driver", "driver "}, {"cuda_toolkit", "CUDA "}, {"commit", "commit "}, {"date", ""}}) {
      if (!run.about(key).empty()) facts.push_back(title + run.about(key));
    }
    html += R"(<p class="soft">)" + xml(fmt::format("{}", fmt::join(facts, " · "))) + "</p>";
    for (const std::string& warning : run.warnings) html += "<p><b>Warning:</b> " + xml(warning) + "</p>";
  }
  return html;
}

std::string ceilings_html(const Run& run) {
  std::vector<std::string> ceilings;
  for (const auto& [name, rate] : run.ceilings) {
    const bool counts_flops = name.starts_with("fma_") || name.starts_with("tensor_");
    ceilings.push_back(fmt::format("{} <b>{}</b>", xml(Metric(name).words),
                                   Metric(counts_flops ? "flops_per_second" : "bytes_per_second").text(rate)));
  }
  if (ceilings.empty()) return "";
  return fmt::format("<details><summary>Measured ceilings</summary><p>{}</p></details>", fmt::join(ceilings, " · "));
}

/// How many claims hold, and those that miss by the most, one for a family.
std::string findings_html(const std::vector<JudgedClaim>& claims) {
  constexpr std::size_t kMostFindings = 5;
  std::multimap<double, const JudgedClaim*> fallen;  // By the share of the way to the range.
  for (const JudgedClaim& judged : claims) {
    if (judged.standing != Standing::kDoesNotHold) continue;
    const double value = judged.value.value_or(0);
    const double share =
        value < judged.claim.low ? value / judged.claim.low : judged.claim.high.value_or(value) / value;
    fallen.emplace(judged.caveat.empty() ? share : share + 1, &judged);
  }
  if (fallen.empty()) return "";
  std::set<std::string> families;
  std::string list;
  for (const auto& [share, judged] : fallen) {
    if (families.size() == kMostFindings || !families.insert(judged->family).second) continue;
    list += fmt::format(R"(<li><b>{}.</b> {} <span class="soft">Measured {}, not {}.</span></li>)", xml(judged->family),
                        xml(judged->claim.taught), xml(figure_text(judged->claim, judged->value.value_or(0))),
                        xml(range_text(judged->claim)));
  }
  return fmt::format(
      "<figure><figcaption>Taught, but not so on this card</figcaption><ul>{}</ul>"
      "<small>Of {}, {} held and {} did not. Each stands with its family below.</small></figure>",
      list, counted(claims.size(), "claim"), std::ranges::count(claims, Standing::kHolds, &JudgedClaim::standing),
      fallen.size());
}

std::string tiles_html(const std::vector<Section>& sections, const std::vector<std::string>& labels,
                       const std::vector<JudgedClaim>& claims) {
  std::string html;
  for (const Section& section : sections) {
    const auto chart = section.is_headline() ? headline_of(section, labels) : std::nullopt;
    if (chart)
      html += "<div>" + figure_html(*chart) +
              "<small>A dashed line is 100% of the row's bound: what its measured ceiling allows.</small></div>";
  }
  // Beside a headline, the first lessons that set several rows against each other.
  constexpr std::size_t kFewestBars = 4;
  int more_charts = html.empty() ? 0 : 2;
  html += findings_html(claims);
  for (const Section& section : sections) {
    const auto chart = more_charts > 0 && !section.is_headline() ? headline_of(section, labels) : std::nullopt;
    if (!chart || chart->curves.at(0).points.size() < kFewestBars) continue;
    html += figure_html(*chart);
    --more_charts;
  }
  return R"(<div class="tiles first">)" + html + "</div>";
}

std::string health_html(const std::vector<CardHealth>& cards) {
  std::string html;
  for (const CardHealth& card : cards) {
    html += fmt::format(R"(<details{}><summary><b>Health: {}.</b> {}</summary><div class="scroll"><table>)"
                        R"(<tr><th>Check<th class="note">Verdict<th>Measured<th>Expected<th class="note">From)",
                        &card == cards.data() ? " open" : "", name_of(card.verdict),
                        xml(fmt::format("{}, {}. {}", card.model, card.place, fmt::join(card.causes, "; "))));
    for (const HealthCheck& check : card.checks) {
      html += fmt::format(R"(<tr><td>{}<td class="note">{}<td>{}<td>{}<td class="note">{} {})", xml(check.name),
                          name_of(check.verdict), check.figure_text(), check.band_text(),
                          xml(check.band ? check.band->source : ""), xml(check.problem));
    }
    html += "</table></div></details>";
  }
  return html;
}

std::string failures_html(const std::vector<Run>& runs) {
  constexpr std::size_t kMostListed = 10;
  std::size_t count = 0;
  std::string list;
  for (const Run& run : runs) {
    for (const Row& row : run.rows) {
      if (row.status == Status::kFailed && ++count <= kMostListed)
        list += fmt::format("<li><b>{}</b>: {}</li>", xml(without_time_suffix(row.name)), xml(row.message));
    }
  }
  if (count == 0) return "";
  return fmt::format("<h2>{} failed</h2><ul>{}</ul>{}", counted(count, "row"), list,
                     count > kMostListed ? "<p>The others are in their families' tables.</p>" : "");
}

/// Of the first run's card: other cards have other winners.
std::string winners_html(std::vector<Run> runs) {
  std::erase_if(runs, [card = runs[0].about("gpu_name")](const Run& run) {
    return !run.about("gpu_name").empty() && run.about("gpu_name") != card;
  });
  for (Run& run : runs) run.warnings.clear();  // They stand above.
  const Ranking ranking = rank(runs, Pattern(), "");
  const Table winners = winners_of(ranking);
  if (winners.lines.empty()) return "";
  const auto cell = [&](const char* tag, std::size_t n, const std::string& text) {
    return fmt::format("<{}{}>{}", tag, winners.columns[n].numeric ? "" : R"( class="note")", xml(text));
  };
  std::string html = R"(<h2>The winner of each job</h2><div class="scroll"><table class="winners"><tr>)";
  for (std::size_t n = 0; n < winners.columns.size(); ++n) html += cell("th", n, winners.columns[n].title);
  for (const Line& line : winners.lines) {
    html += "<tr>";
    for (std::size_t n = 0; n < line.cells.size(); ++n) html += cell("td", n, line.cells[n]);
    html += " " + xml(line.detail);
  }
  html += "</table></div>";
  for (const std::string& warning : to_document(ranking, true).warnings)
    html += "<p><b>Warning:</b> " + xml(warning) + "</p>";
  return html;
}

}  // namespace

std::string first_screen_html(const std::vector<Run>& runs, const std::vector<std::string>& labels,
                              const std::vector<Section>& sections, const std::vector<JudgedClaim>& claims) {
  return header_html(runs, labels) + health_html(runs[0].health) + failures_html(runs) +
         (is_tuning_run(sections) ? winners_html(runs) : "") + tiles_html(sections, labels, claims) +
         ceilings_html(runs[0]);
}

}  // namespace warpmark::tools
