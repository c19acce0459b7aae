// Rows that run on every rank of a team. Only rank 0 runs Google Benchmark, and it calls out each step that it takes;
// the others do as they are told. So all make the same number of samples, whatever the flags, and only rank 0 writes.
#pragma once

#include <functional>
#include <vector>

#include <warpmark/family.hpp>

#include "bench/harness/cli/options.hpp"
#include "bench/harness/device/gpu.hpp"
#include "bench/harness/measure/timer.hpp"
#include "kernels/ranks/team.hpp"

namespace warpmark {

/// Rank 0's timer for a row on all ranks. A time is that of the slowest rank.
class Leader final : public Timer {
 public:
  /// The other ranks enter the row's fixture.
  Leader(Team& team, const RowSpec& row, Timer& own);

  void prepare(const Job& job, Cache cache) override;
  std::optional<double> time(const Job& job, Clock clock) override;
  [[nodiscard]] Clock closest(Clock wanted) const override;

  /// Runs the job's check on every rank, and throws on all if it fails on one.
  void check(const Job& job);
  /// The other ranks' `measure` or `relative_time` returns this.
  void release(double result);

 private:
  Team& team_;
  Timer& own_;
};

/// When it ends, `follow` returns on the other ranks.
class ReleaseFollowers {
 public:
  explicit ReleaseFollowers(Team& team) : team_(team) {}
  ReleaseFollowers(const ReleaseFollowers&) = delete;
  ReleaseFollowers& operator=(const ReleaseFollowers&) = delete;
  ~ReleaseFollowers();

 private:
  Team& team_;
};

struct Setting {
  std::vector<RowSpec> rows;
  GpuSearch search;
};

/// All that the other ranks do. `set_up` is called when the first row comes, so that rank 0 reports what it throws.
void follow(Team& team, const std::function<Setting()>& set_up);

}  // namespace warpmark
