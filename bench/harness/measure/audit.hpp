// A time means that every run was right. A job's check sees one run, so this timer stands between the samples and the
// real one, and looks at the card's memory around each of them. docs/method.md lists the mistakes that it finds.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "bench/harness/check/job_memory.hpp"
#include "bench/harness/measure/first_run.hpp"

namespace warpmark {

/// All of its methods throw if the job is wrong, and name the likely mistake.
class Audit final : public Timer {
 public:
  /// Runs and checks the job, which must outlive it. With `only_first`, later runs are not looked at.
  Audit(const Job& job, Timer& timer, Watch& watch, bool only_first);

  /// Spoils the outputs first, so that a run that skips its work cannot pass for right.
  void prepare(const Job& job, Cache cache) override;
  /// Then checks the run, unless it gave the very bits that have passed before.
  std::optional<double> time(const Job& job, Clock clock) override;
  /// Without the time that went into checks.
  double wall_seconds(const std::function<void()>& work) override;

  [[nodiscard]] Clock closest(Clock wanted) const override { return timer_.closest(wanted); }
  std::optional<std::vector<Activity>> trace(const std::function<void()>& samples) override {
    return timer_.trace(samples);
  }

  /// How many more runs it has the time to check. None unless their bits have kept differing.
  [[nodiscard]] std::optional<int> affordable_runs() const;

  /// After the last sample. Returns what could not be checked.
  std::set<std::string> finish();

 private:
  using Reads = std::vector<detail::ReadLog::Read>;

  /// Returns what the check has read. `remark` ends the message if it fails.
  Reads check_first_run(const std::string& remark);
  /// An output that held the answer from the start would hide what the job leaves unwritten. True if there was one.
  bool poison_old_answers(const Reads& reads);
  /// Whether the check rejects wrong values in the memory that is watched.
  bool check_sees_outputs(const Reads& reads);
  void check_later_run(bool everywhere);
  void check_some_more_runs();
  [[noreturn]] void fail_later_run(const std::string& problem);
  void require_bounds_kept(const char* question);
  Verdict timed_check();

  const Job& job_;
  Timer& timer_;
  Watch& watch_;
  bool only_first_;
  std::optional<JobMemory> memory_;
  std::optional<FirstRun> first_;
  bool sees_outputs_ = false;
  int spoiled_runs_ = 0;
  int later_checks_ = 0;
  double check_seconds_ = 0;  // Of those.
  std::set<std::string> unchecked_;
};

}  // namespace warpmark
