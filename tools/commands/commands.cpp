#include "tools/commands/commands.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <future>

#include "tools/judge/comparison.hpp"
#include "tools/judge/lineage.hpp"
#include "tools/judge/past.hpp"
#include "tools/print/claims_output.hpp"
#include "tools/print/comparison_output.hpp"
#include "tools/print/history_output.hpp"
#include "tools/print/ranking_output.hpp"
#include "tools/print/resources_output.hpp"
#include "tools/process/command.hpp"
#include "tools/process/git.hpp"
#include "tools/read/cuobjdump_listing.hpp"
#include "tools/read/history.hpp"
#include "tools/read/ptxas_log.hpp"
#include "tools/read/run_reader.hpp"
#include "tools/read/text_file.hpp"
#include "tools/read/thresholds.hpp"
#include "tools/report/page.hpp"

namespace warpmark::tools {
namespace {

/// Throws `InputError`, which says why, if the history has no run that `now` can be judged against.
History past_in(const std::string& folder, const Run& now, const std::string& commit, const std::string& metric) {
  History index = read_index(folder);
  std::erase_if(index.runs, [id = record_id(now)](const Run& run) { return run.about("record_id") == id; });
  History past{runs_before(index.runs, now, lineage_of(commit)), index.warnings};
  if (past.runs.empty()) {
    past.runs = runs_before(index.runs, now, {});
    for (Run& run : past.runs) run.context.erase("commit");
    past.warnings.push_back("the history has no run of a commit before " + commit +
                            ", so all of its runs are the base");
  }
  read_rows(past, metric);
  if (!past.runs.empty()) return past;
  if (index.runs.empty()) {
    throw InputError(folder + (index.warnings.empty()
                                   ? ": nothing to compare, as the history holds only this very run"
                                   : ": the history has no run that can be read; " + index.warnings[0]));
  }
  throw InputError("nothing to compare: the history has no run from this kind of machine (" + machine_of(now) +
                   ") that can be read; its newest is from " + machine_of(index.runs.back()));
}

Finished run_cuobjdump(const std::string& path) {
  try {
    return run_command({{"cuobjdump", "-res-usage", "-sass", std::filesystem::absolute(path)}});
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{}; it comes with the CUDA toolkit. Without it, give the log of nvcc -Xptxas -v", error.what()));
  }
}

Kernels kernels_in(const std::string& path) {
  if (!is_compiled_file(path)) return parse_ptxas_log(read_text(path), source_name(path));
  const Finished listed = run_cuobjdump(path);
  if (listed.exit_code != 0) throw InputError(fmt::format("{}: cuobjdump failed: {}", path, listed.last_words()));
  return parse_cuobjdump_listing(listed.out, path);
}

/// `input` may be a folder of runs.
void refuse_to_overwrite(const std::string& input, const std::string& output) {
  std::error_code ignored;
  for (const std::string& file :
       std::filesystem::is_directory(input, ignored) ? run_files_in(input) : std::vector{input}) {
    if (std::filesystem::is_regular_file(file, ignored) && std::filesystem::equivalent(file, output, ignored))
      throw InputError(file + ": the output would overwrite this input");
  }
}

/// Many rows that are simply not there mean a filtered run more often than a regression.
Outcome outcome_of(const Comparison& comparison, const JudgingArguments& arguments) {
  constexpr std::size_t kMany = 5;
  Outcome outcome = arguments.outcome(comparison);
  Comparison rest = comparison;
  const std::size_t absent =
      std::erase_if(rest.rows, [](const RowComparison& row) { return row.absent && row.fails_gate; });
  if (absent < kMany) return outcome;
  const Document folded = to_document(rest, arguments.all);
  if (!arguments.all) outcome.document.tables = folded.tables;
  outcome.document.closing = fmt::format(
      "The new run lacks {} rows of the base (--all lists them). If it was filtered, pass the same --filter here, or "
      "--allow-missing. "
      "The rest: {}",
      absent, folded.closing);
  return outcome;
}

}  // namespace

Metric MetricArguments::metric() const {
  Metric chosen(name);
  if (!better.empty()) chosen.higher_is_better = better == "higher";
  return chosen;
}

CompareOptions JudgingArguments::options() const {
  refuse_to_overwrite(thresholds_file, suspects_file);
  const std::string rules = thresholds_file.empty() ? "" : read_text(thresholds_file);
  return {metric.metric(), parse_thresholds(threshold, rules, thresholds_file), Pattern(filter), allow_missing};
}

Outcome JudgingArguments::outcome(const Comparison& comparison) const {
  if (!suspects_file.empty()) write_text(suspects_file, suspects(comparison));
  return {to_document(comparison, all), comparison.fails() ? kExitRegression : 0};
}

Outcome run_compare(const CompareArguments& arguments) {
  if (arguments.base == "-" && arguments.now == "-") throw InputError("only one side can come from standard input");
  for (const std::string& input : {arguments.base, arguments.now})
    refuse_to_overwrite(input, arguments.judging.suspects_file);
  const CompareOptions options = arguments.judging.options();
  if (!is_history(arguments.base)) {
    auto base = std::async(std::launch::async, read_runs, arguments.base);
    const std::vector<Run> now = read_runs(arguments.now);
    return outcome_of(compare(base.get(), now, options), arguments.judging);
  }
  const std::vector<Run> now = read_runs(arguments.now);
  const std::string commit = arguments.commit.empty() ? commit_of(now[0]) : arguments.commit;
  Comparison comparison = compare_with_past(past_in(arguments.base, now[0], commit, options.metric.name), now, options);
  require_something_compared(comparison);
  conclude(comparison, options);
  return outcome_of(comparison, arguments.judging);
}

Outcome run_rank(const RankArguments& arguments) {
  const Pattern filter(arguments.filter);
  std::vector<Run> runs(arguments.runs.size());
  std::transform(arguments.runs.begin(), arguments.runs.end(), runs.begin(), read_run);
  return {to_document(rank(runs, filter, arguments.baseline), arguments.best)};
}

Outcome run_record(const RecordArguments& arguments) {
  const Run run = read_run(arguments.run);
  const std::string commit = arguments.commit.empty() ? run.about("commit") : arguments.commit;
  const Recorded recorded = record(run, arguments.history, commit, place_of_commit(commit));
  return {{.command = "record",
           .warnings = run.warnings,
           .closing = (recorded.is_new ? "Recorded as " : "Already recorded as ") + recorded.path,
           .json = {{"path", recorded.path}, {"new", recorded.is_new}}}};
}

Outcome run_history(const HistoryArguments& arguments) {
  const Pattern filter(arguments.filter);
  const Thresholds thresholds = parse_thresholds(arguments.threshold);
  const History history = read_history(arguments.folder, arguments.metric.name);
  Document document = to_document(find_trends(history.runs, arguments.metric.name, filter, thresholds.otherwise),
                                  arguments.metric.metric(), thresholds.otherwise);
  document.warnings = history.warnings;
  document.warnings.insert(document.warnings.end(), thresholds.warnings.begin(), thresholds.warnings.end());
  return {std::move(document)};
}

Outcome run_claims(const ClaimsArguments& arguments) {
  const Run run = read_run(arguments.run);
  const std::vector<JudgedClaim> claims = judge_claims(run, Pattern(arguments.filter));
  if (claims.empty() && !judge_claims(run).empty())
    throw InputError(run.source + ": no claim is about a row that matches '" + arguments.filter + "'");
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
    refuse_to_overwrite(path, arguments.output);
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
  if (is_compiled_file(arguments.logs[0]) != is_compiled_file(arguments.logs.back()))
    throw InputError("give two logs or two compiled files: they count spills differently");
  const auto allowed = arguments.allow_spill.empty() ? std::nullopt : std::optional<Pattern>(arguments.allow_spill);
  const std::vector<KernelChange> changes =
      compare_resources(arguments.logs.size() == 2 ? kernels_in(arguments.logs[0]) : Kernels(),
                        kernels_in(arguments.logs.back()), arguments.threads, allowed);
  const bool regression =
      std::any_of(changes.begin(), changes.end(), [](const KernelChange& each) { return each.fails(); });
  return {to_document(changes, arguments.threads, arguments.all), regression ? kExitRegression : 0};
}

Outcome run_occupancy(const OccupancyArguments& arguments) {
  return {occupancy_document(require_architecture(arguments.arch),
                             {arguments.threads, arguments.registers, arguments.shared})};
}

}  // namespace warpmark::tools
