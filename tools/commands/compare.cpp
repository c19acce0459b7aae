#include <fmt/core.h>

#include <filesystem>
#include <future>

#include "tools/commands/commands.hpp"
#include "tools/judge/alignment.hpp"
#include "tools/judge/comparison.hpp"
#include "tools/judge/levels.hpp"
#include "tools/judge/lineage.hpp"
#include "tools/judge/past.hpp"
#include "tools/model/programs.hpp"
#include "tools/print/comparison_output.hpp"
#include "tools/process/git.hpp"
#include "tools/read/history.hpp"
#include "tools/read/run_reader.hpp"
#include "tools/read/text_file.hpp"
#include "tools/read/thresholds.hpp"

namespace warpmark::tools {
namespace {

/// Where a history holds several programs, one program's runs are judged against its own alone.
void keep_same_program(std::vector<Run>& history, const std::vector<Run>& now) {
  const std::string program = program_of(now[0]);
  if (program.empty() || !has_several_programs(history)) return;
  if (std::ranges::any_of(now, [&](const Run& run) { return program_of(run) != program; })) return;
  std::erase_if(history, [&](const Run& run) { return program_of(run) != program; });
  if (history.empty()) throw InputError("nothing to compare: the history has no run of " + program);
}

/// Throws `InputError`, which says why, if the history has no run that `now` can be judged against.
History past_in(History index, const std::string& folder, const std::vector<Run>& now, const std::string& commit,
                const std::string& metric) {
  for (const Run& run : now)
    std::erase_if(index.runs, [id = record_id(run)](const Run& each) { return each.about("record_id") == id; });
  History past{runs_before(index.runs, now[0], lineage_of(commit)), index.warnings};
  if (past.runs.empty()) {
    past.runs = runs_before(index.runs, now[0], {});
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
  throw InputError("nothing to compare: the history has no run from this kind of machine (" + machine_of(now[0]) +
                   ") that can be read; its newest is from " + machine_of(index.runs.back()));
}

void qualify_all(std::vector<Run>& base, std::vector<Run>& now) {
  for (std::vector<Run>* side : {&base, &now}) std::ranges::for_each(*side, qualify);
}

Comparison against_history(const CompareArguments& arguments, const CompareOptions& options) {
  std::vector<Run> now = read_runs(arguments.now);
  const std::string commit = arguments.commit.empty() ? commit_of(now[0]) : arguments.commit;
  History index = read_index(arguments.base);
  name_programs_by_files(now, index.runs);
  // A folder with a single file is all the programs that are left.
  if (now.size() > 1 || !std::filesystem::is_directory(arguments.now)) keep_same_program(index.runs, now);
  History past = past_in(std::move(index), arguments.base, now, commit, options.metric.name);
  if (share_a_name(now) || (has_several_programs(past.runs) && share_a_name(past.runs))) qualify_all(past.runs, now);
  const bool is_traced = std::ranges::any_of(now[0].rows, &Row::has_kernel_time);
  if (is_traced && options.metric.follows_time() && options.metric.name != "real_time")
    forget_untraced_past(past.runs, kCommitsInLevel);
  align(past.runs, now, options.metric);
  Comparison comparison = compare_with_past(past, now, options);
  require_something_compared(comparison);
  conclude(comparison, options);
  return comparison;
}

Comparison against_files(const CompareArguments& arguments, const CompareOptions& options) {
  auto reading = std::async(std::launch::async, read_runs, arguments.base);
  std::vector<Run> now = read_runs(arguments.now);
  std::vector<Run> base = reading.get();
  if (share_a_file_name(base, now)) {
    name_programs_by_files(base);
    name_programs_by_files(now);
  }
  if (share_a_name(base) || share_a_name(now)) qualify_all(base, now);
  align(base, now, options.metric);
  return compare(base, now, options);
}

/// Many rows that are simply not there mean a filtered run more often than a regression.
Document document_of(const Comparison& comparison, bool all) {
  constexpr std::size_t kMany = 5;
  Document document = to_document(comparison, all);
  Comparison rest = comparison;
  const std::size_t absent =
      std::erase_if(rest.rows, [](const RowComparison& row) { return row.absent && row.fails_gate; });
  if (absent < kMany) return document;
  const Document folded = to_document(rest, all);
  if (!all) document.tables = folded.tables;
  document.closing = fmt::format(
      "The new run lacks {} rows of the base (--all lists them). If it was filtered, pass the same --filter here, or "
      "--allow-missing. The rest: {}",
      absent, folded.closing);
  return document;
}

}  // namespace

Metric MetricArguments::metric() const {
  Metric chosen(name);
  if (!better.empty()) chosen.higher_is_better = better == "higher";
  return chosen;
}

CompareOptions JudgingArguments::options() const {
  return {metric.metric(), read_thresholds(threshold, thresholds_file), Pattern(filter), allow_missing};
}

Outcome run_compare(const CompareArguments& arguments) {
  if (arguments.base == "-" && arguments.now == "-") throw InputError("only one side can come from standard input");
  const CompareOptions options = arguments.judging.options();
  const Comparison comparison = (is_history(arguments.base) ? against_history : against_files)(arguments, options);
  return {document_of(comparison, arguments.judging.all), comparison.exit_code()};
}

}  // namespace warpmark::tools
