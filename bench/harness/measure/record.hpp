#pragma once

#include <benchmark/benchmark.h>

#include <set>
#include <string>

#include <warpmark/family.hpp>

#include "bench/harness/cli/options.hpp"
#include "bench/harness/device/limiter.hpp"

namespace warpmark {

enum class Status {
  kRight,
  kSkipped,  ///< This machine cannot run it.
  kFailed,
  kDropped,  ///< The run stopped first, so it is left out of the results.
};

enum class Stopwatch {
  kManual,           ///< The row is registered with `UseManualTime()`.
  kPerhapsLibrarys,  ///< That may have been forgotten, and a benchmark cannot ask.
};

/// What the process knows about one row, from one entry to the next.
struct RowRecord {
  Counting counting = Counting::kHarness;
  Stopwatch stopwatch = Stopwatch::kManual;
  const About* family = nullptr;

  /// Once it is not `kRight` it never is again: a success after an error crashes Google Benchmark.
  Status status = Status::kRight;
  std::string message{};

  int entries = 0;
  bool checked = false;
  bool measured = false;
  /// The harness's choice. It is made once, since the library wants the same iterations in every repetition.
  int samples = 0;
  int batch = 0;
  benchmark::IterationCount iterations = 0;
  bool throttled = false;
  bool blocking_timed_out = false;
  Clock clock = Clock::kGatedEvents;
  Bound bound = Bound::kNone;
  bool has_own_ceiling = false;
  bool crosses_link = false;
  int devices = 1;
  benchmark::UserCounters counters{};
  std::set<std::string> warnings{};
  std::optional<Limiter> limiter{};

  /// The library goes on until it has seen half a second, with no limit on wall time, and `MinTime()` would change the
  /// row's name. So where the harness counts, the library is told so many times the true time, and is content at once.
  /// The reporter divides again, which is exact for a power of two.
  [[nodiscard]] double time_scale() const { return counting == Counting::kHarness ? 0x1p40 : 1; }
};

}  // namespace warpmark
