// The regression gate for CI: builds, measures, compares with the history, settles the suspects, records and reports.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "tools/commands/commands.hpp"
#include "tools/commands/gate_paired.hpp"
#include "tools/judge/lineage.hpp"
#include "tools/print/comparison_output.hpp"
#include "tools/process/build.hpp"
#include "tools/process/command.hpp"
#include "tools/process/git.hpp"
#include "tools/read/history.hpp"
#include "tools/read/text_file.hpp"

namespace warpmark::tools {
namespace {

namespace fs = std::filesystem;

/// A Warpmark program is told to refuse to run without a GPU. Any other would take that flag for a mistake.
Program program_of(const GateSettings& settings) {
  Program program = program_at(settings.bench, {"--benchmark_filter=" + settings.filter});
  try {
    const Finished listed =
        run_command({{program.path, "--require_gpu", "--benchmark_list_tests"}, ".", settings.timeout_seconds});
    if (listed.timed_out)
      throw TimedOut(fmt::format("{} timed out after {:g} s", program.path, settings.timeout_seconds));
    if (listed.exit_code == 0) program.flags.insert(program.flags.begin(), "--require_gpu");
    return program;
  } catch (const TimedOut&) {
    throw;
  } catch (const InputError& error) {
    throw InputError(fmt::format(
        "{}; set WARPMARK_BENCH to your program, and WARPMARK_BUILD to the command that builds it", error.what()));
  }
}

class Gate {
 public:
  explicit Gate(const GateSettings& settings) : settings_(settings), run_{settings, git({"rev-parse", "HEAD"}), {}} {}

  const GateRun& judge() {
    build_in(".", settings_.build);
    fs::create_directories(settings_.results);  // The build may have cleaned the checkout.
    run_.program = program_of(settings_);
    run_.now = measure_rows({}, "run");
    read_past();
    run_.comparison = compare_with_past(past_, {run_.now}, settings_.options);
    if (settings_.paired) {
      measure_again(settle_by_pairs(run_));
    } else {
      std::set<std::string> all;
      for (const RowComparison& row : run_.comparison.rows) all.insert(row.name);
      measure_again(all);
    }
    for (RowComparison& row : run_.comparison.rows) {
      if (row.verdict == Verdict::kFailed && exits_as_failed_) row.fails_gate = true;
      if (row.verdict == Verdict::kMissing && row.fails_gate) settle_missing(row);
    }
    conclude(run_.comparison, settings_.options);
    return run_;
  }

  void record_run() {
    const TemporaryFolder folder;
    settings_.history.push(record(run_.now, folder.path(), run_.head, place_of_commit(run_.head)).path,
                           "Record " + run_.head);
    say("recorded on " + settings_.history.branch);
  }

 private:
  Run measure_rows(const std::vector<std::string>& rows, const char* name) {
    Program program = run_.program;
    program.flags.insert(program.flags.end(), {"--benchmark_repetitions=" + settings_.repetitions,
                                               "--benchmark_display_aggregates_only=true"});
    Measured measured = measure(program, rows, settings_.results + "/" + name, settings_.timeout_seconds);
    exits_as_failed_ = exits_as_failed_ || measured.exits_as_failed;
    return std::move(measured.run);
  }

  void read_past() {
    const TemporaryFolder folder;
    settings_.history.copy_to(folder.path());
    if (settings_.paired && is_shallow())
      git({"fetch", "--quiet", "--no-tags", "--unshallow", "--", settings_.history.remote});
    past_ = read_index(folder.path());
    const bool was_empty = past_.runs.empty();
    past_.runs = runs_before(std::move(past_.runs), run_.now, lineage_of(run_.head));
    read_rows(past_, settings_.options.metric.name);
    run_.precedents = precedents_of(past_, settings_.options.thresholds);
    if (!past_.runs.empty()) return;
    run_.notes.push_back(
        (was_empty ? "No history yet"
                   : "The history has no earlier commit on this kind of machine (" + machine_of(run_.now) + ")") +
        (settings_.paired ? "." : ", so nothing was compared."));
  }

  /// Those of these rows that are slower or in doubt get a second measurement, which replaces the first.
  void measure_again(const std::set<std::string>& names) {
    std::vector<std::string> suspects;
    for (const RowComparison& row : run_.comparison.rows) {
      const bool doubtful = row.verdict == Verdict::kSlower || row.verdict == Verdict::kUnsure;
      if (doubtful && names.contains(row.name)) suspects.push_back(row.name);
    }
    std::map<std::string, Benchmark*> recorded;
    for (Benchmark& benchmark : run_.now.benchmarks) recorded[benchmark.name] = &benchmark;
    if (!suspects.empty()) {
      say("measuring the suspect rows again");
      for (Benchmark& again : measure_rows(suspects, "again").benchmarks) {
        if (std::count(suspects.begin(), suspects.end(), again.name) == 0) continue;
        again.level = recorded.at(again.name)->level;
        *recorded.at(again.name) = again;
      }
    }
    std::map<std::string, RowComparison> verdicts;
    for (RowComparison& row : compare_with_past(past_, {run_.now}, settings_.options).rows) verdicts[row.name] = row;
    for (RowComparison& row : run_.comparison.rows) {
      if (!names.contains(row.name) || !row.now || !verdicts.contains(row.name)) continue;
      row = verdicts.at(row.name);
      keep_level(row, recorded.at(row.name)->level);
    }
  }

  /// What is accepted is the level at once. Without pairs, so is in time a slowdown that stays, but never a doubt.
  void keep_level(RowComparison& row, KeptLevel& level) {
    const bool worse = row.ratio && row.ratio->value > 1 && row.verdict != Verdict::kSame;
    const bool accepted = worse && accept(row);
    if (worse && !accepted) {
      level.open = settings_.paired || row.verdict == Verdict::kUnsure;
    } else if (row.now && (accepted || settings_.paired)) {
      level = {run_.head, row.now->centre};
    } else {
      level.open = false;
    }
  }

  /// Under pairs, a row stays missing until that is accepted.
  void settle_missing(RowComparison& row) {
    if (accept(row) || !settings_.paired) return;
    std::vector<Benchmark>& rows = run_.now.benchmarks;
    std::erase_if(rows, [&](const Benchmark& benchmark) { return benchmark.name == row.name; });
    rows.push_back({.name = row.name, .status = Status::kSkipped, .message = row.message, .level = {"", 0, true}});
  }

  bool accept(RowComparison& row) {
    const auto precedent = run_.precedents.find(row.name);
    if (precedent == run_.precedents.end() || !acceptances_.of(row.name, precedent->second.level.commit)) return false;
    row.fails_gate = false;
    row.remark("accepted by a Warpmark-Accept trailer");
    return true;
  }

  const GateSettings& settings_;
  GateRun run_;
  History past_;
  Acceptances acceptances_{run_.comparison.warnings};
  bool exits_as_failed_ = false;
};

/// Makes every format say that the gate could not do its work.
void add_failure(Outcome& outcome, const std::string& problem) {
  Document& document = outcome.document;
  document.cases.push_back({"the gate", TestCase::Result::kFailed, problem});
  document.json["error"] = problem;
  if (outcome.exit_code == kExitRegression) return document.warnings.push_back(problem);
  outcome.exit_code = kExitUsage;
  document.tone = Tone::kBad;
  document.closing = "The gate could not do its work: " + problem;
}

void write_reports(const Document& document, const std::string& results) {
  const std::string summary = render(document, Format::kMarkdown, false);
  write_text(results + "/report.md", summary);
  write_text(results + "/report.txt", render(document, Format::kTable, false));
  write_text(results + "/report.xml", render(document, Format::kJunit, false));
  write_text(results + "/report.json", render(document, Format::kJson, false));
  if (const char* const path = std::getenv("GITHUB_STEP_SUMMARY")) std::ofstream(path, std::ios::app) << summary;
}

}  // namespace

Outcome run_gate(const GateArguments& arguments) {
  const std::string results = results_folder();
  for (const char* stale : {"report.md", "report.txt", "report.xml", "report.json", "run.json", "run.txt", "again.json",
                            "again.txt", "paired"})
    fs::remove_all(results + "/" + stale);

  Outcome outcome;
  std::vector<Table> changes_only;
  try {
    const GateSettings settings = read_gate_settings();
    Gate gate(settings);
    const GateRun& run = gate.judge();
    outcome = {to_document(run.comparison, true), run.comparison.fails() ? kExitRegression : 0};
    outcome.document.notes.insert(outcome.document.notes.begin(), run.notes.begin(), run.notes.end());
    if (run.comparison.fails())
      outcome.document.notes.emplace_back(
          "To accept a slower or missing row, add a line 'Warpmark-Accept: PATTERN' to a commit's message.");
    changes_only = to_document(run.comparison, false).tables;
    if (arguments.record) gate.record_run();
  } catch (const std::runtime_error& error) {
    add_failure(outcome, error.what());
  }
  outcome.document.command = "gate";
  fs::create_directories(results);
  write_reports(outcome.document, results);
  outcome.document.tables = changes_only;
  return outcome;
}

}  // namespace warpmark::tools
