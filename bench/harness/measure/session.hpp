// One run of a program: what became of each row, and so what the exit code is.
#pragma once

#include <benchmark/benchmark.h>

#include <exception>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "bench/harness/cli/options.hpp"
#include "bench/harness/cli/terminal.hpp"
#include "bench/harness/measure/instruments.hpp"
#include "bench/harness/measure/record.hpp"
#include "bench/harness/measure/reference_keeper.hpp"
#include "bench/harness/measure/row_order.hpp"
#include "kernels/ranks/team.hpp"

namespace warpmark {

class Session {
 public:
  /// `names` are the selected rows, of which `runnable` are expected to take time.
  Session(Options options, GpuSearch search, Team& team, std::vector<std::string> names, std::size_t runnable);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// That of `warpmark::run`; or, under another `main`, one that is made now.
  static Session& current();

  /// Runs the body of a family's row. Lets no exception out, since the library would abort.
  void enter(const RowSpec& spec, benchmark::State& state);

  /// The same for a row that was registered with the library itself, and so has no name here.
  void enter_registered(RowSpec spec, Stopwatch stopwatch, benchmark::State& state);

  /// To be called for each of the library's reports. Null for a row that did not measure a job.
  const RowRecord* record_of(const library::Run& run);

  /// Whether the report has a time, and if not, why. It counts towards the exit code.
  Status judge(const library::Run& run, const RowRecord* record);

  /// For an exception that a plain benchmark let out: a report of the running row, which ends with it.
  library::Run blame_current_row(const std::exception& error);
  [[nodiscard]] std::vector<std::string> rows_to_come() const { return order_.to_come(); }

  /// After Ctrl-C, or an error that has left the GPU unusable.
  [[nodiscard]] bool must_stop() const { return context_lost_ || stop_signal() != 0; }

  /// Says why, unless the rows already have.
  [[nodiscard]] int exit_code() const;

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const GpuSearch& search() const { return search_; }
  [[nodiscard]] const Instruments& instruments() const { return instruments_; }

 private:
  void run_entry(const RowSpec& spec, RowRecord& record, benchmark::State& state);
  void end_row(RowRecord& record, Status status, const std::string& message);
  void end_row(RowRecord& record, const std::exception& error);

  Options options_;
  GpuSearch search_;
  Team& team_;
  Instruments instruments_;
  ReferenceKeeper references_;
  RowOrder order_;
  Progress progress_;
  std::size_t entries_done_ = 0;
  std::map<std::string, RowRecord> family_records_;
  /// By message, for rows whose record is gone: Google Benchmark 1.7.1 has no way to end a row but with an error.
  std::map<std::string, Status> endings_;
  std::set<std::string> failed_;
  bool measured_ = false;
  bool context_lost_ = false;
};

}  // namespace warpmark
