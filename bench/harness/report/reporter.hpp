#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "bench/harness/measure/session.hpp"
#include "bench/harness/report/results.hpp"

namespace warpmark {

/// Takes Google Benchmark's reports, adds what the session knows about each row, and passes them to a writer.
class Reporter final : public benchmark::BenchmarkReporter {
 public:
  /// Thrown through the library, which has no other way to be stopped.
  struct Stop {};

  Reporter(Session& session, std::unique_ptr<Writer> writer) : session_(session), writer_(std::move(writer)) {}

  bool ReportContext(const Context& context) override;
  void ReportRuns(const std::vector<Run>& runs) override;

  /// For the reporter that the library calls last: it throws `Stop` when it has all of a row.
  void stop_library_when_session_must() { may_stop_ = true; }

  /// A row that the library could not report, because it threw. The library is then started again.
  void report_escape(Run run);

  /// Call it when the library has run for the last time.
  void finish();

 private:
  void write(const Run& run, const RowRecord* record);

  Session& session_;
  std::unique_ptr<Writer> writer_;
  RunContext context_;
  std::set<const About*> families_;
  std::string last_without_time_;
  std::int64_t first_family_index_ = 0;
  std::int64_t next_family_index_ = 0;
  bool may_stop_ = false;
};

}  // namespace warpmark
