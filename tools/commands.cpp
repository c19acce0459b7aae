#include "tools/commands.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <future>

#include "tools/print/claims_output.hpp"
#include "tools/print/comparison_output.hpp"
#include "tools/print/history_output.hpp"
#include "tools/print/ranking_output.hpp"
#include "tools/print/resources_output.hpp"
#include "tools/read/history.hpp"
#include "tools/read/ptxas_log.hpp"
#include "tools/read/run_reader.hpp"
#include "tools/read/text_file.hpp"
#include "tools/read/thresholds.hpp"
#include "tools/report/page.hpp"

namespace warpmark::tools {
namespace {

/// The base that a history gives for judging `now`.
std::vector<Run> level_in(const std::string& folder, const Run& now, const std::string& metric) {
  History history = read_history(folder, metric);
  std::erase_if(history.runs, [id = record_id(now)](const Run& run) { return run.about("record_id") == id; });
  if (history.runs.empty()) throw InputError(folder + ": nothing to compare, as the history holds only this very run");
  std::vector<Run> level = current_level(std::move(history.runs), machine_of(now), metric);
  // The newest is read again whole, for the counters that explain a slower row.
  level[0].benchmarks = read_run(level[0].source).benchmarks;
  level[0].warnings = history.warnings;
  return level;
}

}  // namespace

Outcome run_compare(const CompareArguments& arguments) {
  if (arguments.base == "-" && arguments.now == "-") throw InputError("only one side can come from standard input");
  CompareOptions options{
      arguments.metric, {parse_threshold(arguments.threshold)}, Pattern(arguments.filter), arguments.allow_missing};
  if (!arguments.thresholds_file.empty()) {
    options.thresholds.rules = parse_threshold_rules(read_text(arguments.thresholds_file), arguments.thresholds_file);
  }
  std::vector<Run> base;
  std::vector<Run> now;
  if (is_history(arguments.base)) {
    now = read_runs(arguments.now);
    base = level_in(arguments.base, now[0], arguments.metric);
  } else {
    auto reading = std::async(std::launch::async, read_runs, arguments.base);
    now = read_runs(arguments.now);
    base = reading.get();
  }
  const Comparison comparison = compare(base, now, options);
  if (!arguments.suspects_file.empty()) write_text(arguments.suspects_file, suspects(comparison));
  return {to_document(comparison, arguments.all), comparison.fails()};
}

Outcome run_rank(const RankArguments& arguments) {
  const Pattern filter(arguments.filter);
  return {to_document(rank(read_run(arguments.run), filter, arguments.baseline))};
}

Outcome run_record(const RecordArguments& arguments) {
  const Run run = read_run(arguments.run);
  const Recorded recorded =
      record(run, arguments.history, arguments.commit.empty() ? run.about("commit") : arguments.commit);
  return {{.command = "record",
           .warnings = run.warnings,
           .closing = (recorded.is_new ? "Recorded as " : "Already recorded as ") + recorded.path,
           .json = {{"path", recorded.path}, {"new", recorded.is_new}}}};
}

Outcome run_history(const HistoryArguments& arguments) {
  const Pattern filter(arguments.filter);
  const double threshold = parse_threshold(arguments.threshold);
  const History history = read_history(arguments.folder, arguments.metric);
  Document document = to_document(find_trends(history.runs, arguments.metric, filter, threshold), arguments.metric);
  document.warnings = history.warnings;
  return {std::move(document)};
}

Outcome run_claims(const ClaimsArguments& arguments) {
  const Run run = read_run(arguments.run);
  const std::vector<JudgedClaim> claims = judge_claims(run);
  if (claims.empty())
    throw InputError(run.source + ": the run makes no claims; only the JSON of a Warpmark program carries them");
  Document document = to_document(claims);
  document.warnings = run.warnings;
  return {std::move(document)};
}

Outcome run_report(const ReportArguments& arguments) {
  std::vector<Run> runs;
  std::optional<History> history;
  for (const std::string& path : arguments.runs) {
    std::error_code ignored;
    if (std::filesystem::equivalent(path, arguments.output, ignored))
      throw InputError(path + ": the report would overwrite this input");
    if (!is_history(path)) {
      for (Run& run : read_runs(path)) runs.push_back(std::move(run));
    } else if (history) {
      throw InputError("a report takes one history");
    } else {
      history = read_history(path, "real_time");
    }
  }
  if (runs.size() > kMostSeries) {
    throw InputError(fmt::format("a report overlays up to {} runs, not {}; for more, record them in a history",
                                 kMostSeries, runs.size()));
  }
  if (runs.empty()) runs.push_back(read_run(history->runs.back().source));
  const std::vector<Trend> trends =
      history ? find_trends(history->runs, "real_time", Pattern(), kSmallestChange) : std::vector<Trend>();

  write_text(arguments.output, arguments.output.ends_with(".svg") ? headline_picture(runs) : report_page(runs, trends));
  Document document{.command = "report", .closing = "Wrote " + arguments.output, .json = {{"path", arguments.output}}};
  if (history) document.warnings = history->warnings;
  for (const Run& run : runs)
    document.warnings.insert(document.warnings.end(), run.warnings.begin(), run.warnings.end());
  return {std::move(document)};
}

Outcome run_resources(const ResourcesArguments& arguments) {
  const auto read = [](const std::string& path) { return parse_ptxas_log(read_text(path), source_name(path)); };
  const auto allowed = arguments.allow_spill.empty() ? std::nullopt : std::optional<Pattern>(arguments.allow_spill);
  const std::vector<KernelChange> changes =
      compare_resources(arguments.logs.size() == 2 ? read(arguments.logs[0]) : Kernels(), read(arguments.logs.back()),
                        arguments.threads, allowed);
  const bool regression =
      std::any_of(changes.begin(), changes.end(), [](const KernelChange& each) { return each.fails(); });
  return {to_document(changes, arguments.threads, arguments.all), regression};
}

Outcome run_occupancy(const OccupancyArguments& arguments) {
  return {occupancy_document(require_architecture(arguments.arch),
                             {arguments.threads, arguments.registers, arguments.shared})};
}

}  // namespace warpmark::tools
