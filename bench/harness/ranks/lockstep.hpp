// Rows that run on every rank of a team. Only rank 0 runs Google Benchmark, and it calls out each step that it takes;
// the others do as they are told. So all make the same number of samples, whatever the flags, and only rank 0 writes.
#pragma once

#include <exception>
#include <functional>
#include <vector>

#include <warpmark/family.hpp>

#include "bench/harness/cli/options.hpp"
#include "bench/harness/device/gpu.hpp"
#include "bench/harness/measure/timer.hpp"

namespace warpmark {

/// A row with the axis `ranks` takes the whole team. Any other is rank 0's alone.
bool has_ranks(const RowSpec& row);

/// Rank 0's timer for such a row. A time is that of the slowest rank.
class Leader final : public Timer {
 public:
  /// The other ranks enter the row's fixture.
  Leader(const RowSpec& row, Timer& own);

  void prepare(const Job& job, Cache cache) override;
  std::optional<double> time(const Job& job, Clock clock) override;
  [[nodiscard]] Clock closest(Clock wanted) const override;

  /// Runs the job's check on every rank, and throws on all if it fails on one.
  static void check(const Job& job);
  /// The other ranks' `Row::measure` or `Row::relative_time` returns this.
  static void release(double result);

 private:
  Timer& own_;
};

/// After an error in such a row. If other ranks may still be waiting for this one, says what it was and ends them all.
void abort_unless_known_to_all(const RowSpec& row, const std::exception& error);

/// When it ends, `follow` returns on the other ranks.
class Dismissal {
 public:
  Dismissal() = default;
  Dismissal(const Dismissal&) = delete;
  Dismissal& operator=(const Dismissal&) = delete;
  ~Dismissal();
};

struct Setting {
  std::vector<RowSpec> rows;
  GpuSearch search;
};

/// All that the other ranks do. `set_up` is called when the first row comes, so that rank 0 reports what it throws.
void follow(const std::function<Setting()>& set_up);

}  // namespace warpmark
