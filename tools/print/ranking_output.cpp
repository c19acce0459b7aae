#include "tools/print/ranking_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "tools/print/numbers.hpp"

namespace warpmark::tools {
namespace {

std::vector<std::string> tied_variants(const RankedJob& job) {
  std::vector<std::string> variants;
  for (const RankedRow* row : job.ties()) variants.push_back(row->variant);
  return variants;
}

std::string share_text(const RankedRow& row) {
  return row.pct_of_bound ? fmt::format("{:.1f}", *row.pct_of_bound) : "";
}

Line line_of(const RankedRow& row, const std::string& doubt) {
  const std::string interval = ratio_text(row.speedup.low) + " to " + ratio_text(row.speedup.high);
  const Tone tone = row.place == 1 ? Tone::kGood : Tone::kPlain;
  return {{fmt::format("{}{}{}", row.place, doubt.empty() ? "" : "?", row.tied ? " (tie)" : ""), row.variant,
           time_text(row.time.centre), ratio_text(row.speedup.value), row.is_baseline ? "baseline" : interval,
           share_text(row), row.label},
          doubt.empty() ? tone : Tone::kDoubtful,
          row.warning.empty() || !row.fails_as.empty() ? doubt : "warning: " + row.warning};
}

Json json_of(const RankedRow& row, const RankedJob& job, const std::vector<std::string>& counters) {
  Json json{{"name", row.name},
            {"job", job.job},
            {"variant", row.variant},
            {"place", row.place},
            {"tied", row.tied},
            {"baseline", row.is_baseline},
            {"seconds", row.time.centre},
            {"speedup", row.speedup.value},
            {"low", row.speedup.low},
            {"high", row.speedup.high},
            {"pct_of_bound", or_null(row.pct_of_bound)},
            {"label", row.label},
            {"warning", row.warning},
            {"unchecked", row.unchecked},
            {"by_kernel_time", job.by_kernel_time},
            {"winner", &row == job.winner()},
            {"ties", &row == job.winner() ? tied_variants(job) : std::vector<std::string>()},
            {"family", row.parts.family},
            {"element_type", row.parts.type},
            {"variant_name", row.parts.variant},
            {"axes", Json::object()}};
  for (const auto& [name, value] : row.parts.axes)
    json["axes"][name.empty() ? fmt::format("argument{}", json["axes"].size() + 1) : name] = value;
  for (const std::string& counter : counters)
    json["counters"][counter] = row.counters.contains(counter) ? Json(row.counters.at(counter)) : Json();
  return json;
}

/// They stand before the last column, which has the label. `rows` has one for each line, or null.
void add_counters(const std::vector<std::string>& counters, const std::vector<const RankedRow*>& rows, Table& table) {
  for (const std::string& counter : counters) {
    const Metric metric(counter);
    table.columns.insert(table.columns.end() - 1, {metric.words, true});
    for (std::size_t n = 0; n < rows.size(); ++n) {
      const bool has_it = rows[n] != nullptr && rows[n]->counters.contains(counter);
      const double value = has_it ? rows[n]->counters.at(counter) : 0;
      table.lines[n].cells.insert(table.lines[n].cells.end() - 1,
                                  has_it ? metric.text(std::abs(value) < metric.resolution() ? 0 : value) : "");
    }
  }
}

Table table_of(const RankedJob& job, const std::vector<std::string>& counters) {
  Table table{job.job,
              {{"Place"},
               {"Variant", false, true},
               {job.by_kernel_time ? "Kernel time" : "Time", true},
               {"Speed-up", true},
               {"Interval"},
               {"% of bound", true},
               {""}}};
  std::vector<const RankedRow*> rows;
  for (const RankedRow& row : job.rows) table.lines.push_back(line_of(*rows.emplace_back(&row), job.doubt_on(row)));
  add_counters(counters, rows, table);
  return table;
}

void add_notes(const Ranking& ranking, Document& document) {
  const auto some_row = [&](const auto& is_such) {
    return std::ranges::any_of(ranking.jobs, [&](const RankedJob& job) {
      return std::ranges::any_of(job.rows, [&](const RankedRow& row) { return is_such(job, row); });
    });
  };
  document.notes = ranking.notes;
  if (some_row([](const RankedJob& job, const RankedRow& row) { return job.by_kernel_time && row.is_on_host; }))
    document.notes.emplace_back("Rows on the host's clock stand against kernel times, which leave out the launch.");
  if (some_row([](const RankedJob&, const RankedRow& row) { return row.speedup.evidence != Evidence::kSamples; }))
    document.notes.emplace_back(
        "Thin evidence: some rows do not show their noise, so 3% is assumed. Run with --benchmark_repetitions=5.");
  if (!ranking.alone.empty())
    document.notes.push_back(fmt::format("Left out, with no other variant for the job: {}, such as {}.",
                                         counted(ranking.alone.size(), "row"), ranking.alone.back()));
}

}  // namespace

Table winners_of(const Ranking& ranking) {
  const bool by_kernel_time = std::ranges::all_of(ranking.jobs, &RankedJob::by_kernel_time);
  Table table{"",
              {{"Job"},
               {"Winner"},
               {by_kernel_time ? "Kernel time" : "Time", true},
               {"Speed-up", true},
               {"% of bound", true},
               {"Tied with"},
               {""}}};
  std::vector<const RankedRow*> winners;
  for (const RankedJob& job : ranking.jobs) {
    const RankedRow* const row = winners.emplace_back(job.winner());
    if (row == nullptr) {
      table.lines.push_back({{job.job, "none", "", "", "", "", ""}, Tone::kDoubtful, "every row is in doubt"});
      continue;
    }
    table.lines.push_back({{job.job, row->variant, time_text(row->time.centre), ratio_text(row->speedup.value),
                            share_text(*row), fmt::format("{}", fmt::join(tied_variants(job), ", ")), row->label},
                           Tone::kGood,
                           row->unchecked.empty() ? "" : "not checked: " + row->unchecked});
  }
  add_counters(ranking.counters, winners, table);
  return table;
}

Document to_document(const Ranking& ranking, bool best) {
  Document document{.command = "rank", .warnings = ranking.warnings};
  Json rows = Json::array();
  for (const RankedJob& job : ranking.jobs) {
    if (best && job.winner() == nullptr)
      document.warnings.push_back(job.job + " has no winner, as every row is in doubt");
    if (!best) document.tables.push_back(table_of(job, ranking.counters));
    for (const RankedRow& row : job.rows) {
      const std::string doubt = job.doubt_on(row);
      if (row.place == 1 && !doubt.empty())
        document.warnings.push_back(fmt::format("first place in {} is in doubt: {}: {}", job.job, row.variant, doubt));
      if (best && &row != job.winner()) continue;
      const Line line = line_of(row, doubt);
      rows.push_back(json_of(row, job, ranking.counters));
      document.cases.push_back({row.name, TestCase::Result::kPassed,
                                fmt::format("place {}, {}, speed-up {} {} {}", line.cells[0], line.cells[2],
                                            line.cells[3], row.label, line.detail)});
    }
  }
  if (best) document.tables.push_back(winners_of(ranking));

  Table failed{"Failed, and so not ranked", {{"Benchmark"}, {"Error"}}};
  Json failed_json = Json::array();
  for (const Row& benchmark : ranking.failed) {
    failed.lines.push_back({{benchmark.name, benchmark.message}, Tone::kBad});
    failed_json.push_back({{"name", benchmark.name}, {"message", benchmark.message}});
    document.cases.push_back({benchmark.name, TestCase::Result::kFailed, benchmark.message});
  }
  document.tables.push_back(std::move(failed));

  add_notes(ranking, document);
  document.closing = fmt::format("{} {} in {}.", best ? "The best" : "Ranked", counted(rows.size(), "row"),
                                 counted(ranking.jobs.size(), "job"));
  document.json = {{"rows", std::move(rows)}, {"failed", std::move(failed_json)}};
  return document;
}

}  // namespace warpmark::tools
