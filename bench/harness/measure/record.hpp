#pragma once

#include <map>
#include <set>
#include <string>

#include <warpmark/row.hpp>

namespace warpmark {

/// What the process knows about one row. Google Benchmark enters a row's body for every trial and repetition.
struct RowRecord {
  enum class Fate {
    kRunning,
    kSkipped,  ///< This machine cannot run it.
    kFailed,
    kDropped,  ///< The run stopped first, so it is left out of the results.
  };

  /// Once it is not `kRunning` it never is again: a success after an error crashes Google Benchmark.
  Fate fate = Fate::kRunning;
  std::string message;

  int entries = 0;
  bool checked = false;
  bool measured = false;
  /// Chosen once, since the library wants the same number of iterations in every repetition.
  int samples = 0;
  bool blocking_timed_out = false;
  Clock clock = Clock::kGatedEvents;
  Bound bound = Bound::kNone;
  int devices = 1;
  std::map<std::string, double> counters;
  std::set<std::string> warnings;
};

}  // namespace warpmark
