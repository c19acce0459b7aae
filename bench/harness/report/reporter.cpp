#include "bench/harness/report/reporter.hpp"

#include <algorithm>
#include <cmath>

#include "bench/harness/library.hpp"
#include "bench/harness/report/context.hpp"

namespace warpmark {
namespace {

const char* name_of(Clock clock) {
  if (clock == Clock::kHost) return "host";
  return clock == Clock::kEvents ? "events" : "gated_events";
}

void add_figures(const library::Run& run, const RowRecord& record, ResultRow& row) {
  const auto finite = [](double value) { return std::isfinite(value) ? value : 0; };
  row.iterations = run.iterations;
  row.real_time = finite(row.is_fraction ? run.real_accumulated_time : run.GetAdjustedRealTime());
  row.cpu_time = finite(row.is_fraction ? run.cpu_accumulated_time : run.GetAdjustedCPUTime());
  // A fixture's counters are all finite. What is not is the variation of one that is always 0.
  for (const auto& [name, counter] : run.counters) row.counters[name] = finite(counter.value);
  row.label = run.report_label;
  row.clock = name_of(record.clock);
  row.bound = name_of(record.bound).key;
  for (const std::string& warning : record.warnings) row.warning += (row.warning.empty() ? "" : "; ") + warning;
}

ResultRow to_row(const library::Run& run, const RowRecord& record) {
  ResultRow row;
  row.name = run.benchmark_name();
  row.run_name = run.run_name.str();
  row.family_index = run.family_index;
  row.instance_index = run.per_family_instance_index;
  row.repetitions = run.repetitions;
  row.repetition_index = run.repetition_index;
  row.time_unit = benchmark::GetTimeUnitString(run.time_unit);
  if (run.run_type == library::Run::RT_Aggregate) {
    row.aggregate = run.aggregate_name;
    row.is_fraction = run.aggregate_unit == benchmark::kPercentage;
  }
  if (const auto message = library::error_of(run)) {
    (record.fate == RowRecord::Fate::kFailed ? row.error : row.skip) = message;
  } else {
    add_figures(run, record, row);
  }
  return row;
}

bool belongs_to(const ResultRow& row, const std::string& family) {
  return row.name.substr(0, row.name.find_first_of("</")) == family;
}

}  // namespace

bool Reporter::ReportContext(const Context& context) {
  context_ = describe_run(context, session_);
  writer_->start(context_);
  return true;
}

void Reporter::ReportRuns(const std::vector<Run>& runs) {
  for (const Run& run : runs) {
    const RowRecord& record = session_.record(run.run_name.function_name);
    if (record.fate == RowRecord::Fate::kDropped && library::error_of(run)) continue;
    ResultRow row = to_row(run, record);
    // A row that failed in a late repetition has no time: not in the earlier ones, and not in their aggregates.
    if (record.fate == RowRecord::Fate::kFailed && !row.error) {
      row = {.name = row.run_name, .run_name = row.run_name, .error = record.message, .time_unit = row.time_unit};
    }
    if (!row.has_time() && !rows_.empty() && rows_.back().name == row.name && !rows_.back().has_time()) continue;
    rows_.push_back(row);
    writer_->row(row);
  }
}

void Reporter::Finalize() {
  context_.ceilings = session_.instruments().ceilings().measured();
  for (const Family* family : Family::all()) {
    const auto is_member = [&](const ResultRow& row) { return belongs_to(row, family->about().name); };
    if (std::any_of(rows_.begin(), rows_.end(), is_member)) context_.families.push_back(family->about());
  }
  writer_->finish(context_, rows_);
}

}  // namespace warpmark
