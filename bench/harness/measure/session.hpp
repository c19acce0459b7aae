// One run of the suite: what became of each row, and so what the exit code is.
#pragma once

#include <benchmark/benchmark.h>

#include <map>
#include <string>
#include <vector>

#include "bench/harness/cli/options.hpp"
#include "bench/harness/cli/terminal.hpp"
#include "bench/harness/measure/instruments.hpp"
#include "bench/harness/measure/record.hpp"

namespace warpmark {

class Session {
 public:
  /// `entries` is how often the library is expected to call `enter`.
  Session(Options options, GpuSearch search, std::size_t entries);

  /// The body of every benchmark. Lets no exception out, since the library would abort.
  void enter(const RowSpec& spec, benchmark::State& state);

  /// Says why, unless the rows already have.
  [[nodiscard]] int exit_code() const;

  [[nodiscard]] const Build& build() const { return options_.build; }
  [[nodiscard]] const GpuSearch& search() const { return search_; }
  [[nodiscard]] const Instruments& instruments() const { return instruments_; }
  [[nodiscard]] const RowRecord& record(const std::string& name) const { return records_.at(name); }

 private:
  Options options_;
  GpuSearch search_;
  Instruments instruments_;
  Progress progress_;
  std::size_t entries_done_ = 0;
  std::map<std::string, RowRecord> records_;
  bool context_lost_ = false;
};

}  // namespace warpmark
