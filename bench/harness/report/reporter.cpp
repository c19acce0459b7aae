#include "bench/harness/report/reporter.hpp"

#include <cmath>

#include "bench/harness/library.hpp"
#include "bench/harness/report/context.hpp"

namespace warpmark {
namespace {

const char* name_of(Clock clock) {
  if (clock == Clock::kHost) return "host";
  return clock == Clock::kEvents ? "events" : "gated_events";
}

/// The least steady thing that is inside the timed interval.
const char* dependence_of(const RowRecord& record) {
  if (record.clock == Clock::kHost) return "host";
  if (record.crosses_link) return "link";
  return record.clock == Clock::kEvents ? "launches" : "device";
}

/// Takes `RowRecord::time_scale` out of the time, and out of the rates that the library has divided by it.
void undo_time_scale(library::Run& run, double scale) {
  run.real_accumulated_time /= scale;
  for (auto& [name, counter] : run.counters) {
    const bool inverted = (counter.flags & benchmark::Counter::kInvert) != 0;
    if ((counter.flags & benchmark::Counter::kIsRate) != 0) counter.value *= inverted ? 1 / scale : scale;
  }
}

void add_figures(const RowRecord& record, ResultRow& row) {
  if (library::uses_manual_time(row.run) && !row.is_fraction() && !row.run.report_rms)
    undo_time_scale(row.run, record.time_scale());
  for (auto& [name, counter] : row.run.counters) {
    if (row.is_aggregate() && std::isnan(counter.value)) counter.value = 0;  // The variation of one that is always 0.
  }
  row.clock = name_of(record.clock);
  row.depends_on = dependence_of(record);
  row.limiter = record.limiter;
  row.operations = record.iterations;
  row.bound = record.has_own_ceiling ? "own" : name_of(record.bound).key;
  for (const std::string& warning : record.warnings) row.warning += (row.warning.empty() ? "" : "; ") + warning;
}

/// As in the library's files, a row without a time has zeros: its scripts expect the fields.
void clear_figures(library::Run& run) {
  run.run_type = library::Run::RT_Iteration;
  run.iterations = run.repetition_index = 0;
  run.real_accumulated_time = run.cpu_accumulated_time = 0;
  run.report_big_o = run.report_rms = false;
  run.report_label.clear();
  run.counters.clear();
}

}  // namespace

bool Reporter::ReportContext(const Context& context) {
  if (!context_.fields.empty()) return true;
  context_ = describe_run(context, session_);
  writer_->start(context_);
  return true;
}

void Reporter::ReportRuns(const std::vector<Run>& runs) {
  for (const Run& run : runs) write(run, session_.record_of(run));
  const bool has_whole_row = !runs.empty() && (runs.back().run_type == Run::RT_Aggregate || runs.size() == 1);
  if (may_stop_ && has_whole_row && session_.must_stop()) throw Stop();
}

void Reporter::report_escape(Run run) {
  run.family_index = next_family_index_ - first_family_index_;
  const RowRecord ours;
  write(run, &ours);
  first_family_index_ = next_family_index_;
}

void Reporter::write(const Run& run, const RowRecord* record) {
  ResultRow row{.run = run, .status = session_.judge(run, record), .is_plain = record == nullptr};
  if (row.status == Status::kDropped) return;
  row.run.family_index += first_family_index_;
  next_family_index_ = std::max(next_family_index_, row.run.family_index + 1);
  if (const auto ending = library::ending_of(run)) row.message = ending->message;
  if (record != nullptr) families_.insert(record->family);

  if (record != nullptr && row.has_time()) add_figures(*record, row);
  if (record != nullptr && !row.has_time()) {
    if (record->status == Status::kFailed) row.message = record->message;
    clear_figures(row.run);
    // It stands once, however many repetitions there were.
    if (std::exchange(last_without_time_, run.run_name.str()) == run.run_name.str()) return;
  }
  writer_->row(row);
}

void Reporter::finish() {
  context_.ceilings = session_.instruments().ceilings().measured();
  for (const Family* family : Family::all()) {
    if (families_.contains(&family->about())) context_.families.push_back(family->about());
  }
  writer_->finish(context_);
}

}  // namespace warpmark
