// All that measuring needs of a machine, beside its timer. The defaults are those of a row that uses no GPU.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include <warpmark/job.hpp>

#include "bench/harness/check/watch.hpp"
#include "bench/harness/device/limiter.hpp"
#include "bench/harness/measure/timer.hpp"

namespace warpmark {

using Figures = std::map<std::string, double>;

/// What was seen beside the times, and what disturbed them.
struct Observed {
  Figures figures{};
  std::set<std::string> warnings{};

  /// Later figures replace earlier ones.
  void add(const Observed& more) {
    for (const auto& [name, value] : more.figures) figures[name] = value;
    warnings.insert(more.warnings.begin(), more.warnings.end());
  }
};

struct Counted {
  Figures counters{};
  std::optional<Limiter> limiter{};
};

class Card {
 public:
  Card() = default;
  Card(const Card&) = delete;
  Card& operator=(const Card&) = delete;
  virtual ~Card() = default;

  [[nodiscard]] virtual bool is_gpu() const { return false; }

  /// Bytes or flops a second. Throws `CannotRun` if it cannot be measured here.
  virtual double ceiling(Bound bound) = 0;
  /// 0 if it is not known.
  [[nodiscard]] virtual double nominal_dram_rate() const { return 0; }
  [[nodiscard]] virtual double l2_bytes() const { return 0; }
  /// The step in which the time between two events moves.
  virtual double event_tick_seconds() { return 0; }
  /// What the events give for a kernel that does nothing.
  virtual double empty_launch_seconds() { return 0; }

  virtual Watch& watch() { return blind_; }
  /// Calls `samples` with nothing attached to the process that slows the host's calls.
  virtual void undisturbed(const std::function<void()>& samples) { samples(); }

  /// Waits until the card has recovered from the row before.
  virtual void rest() {}
  /// Its clocks, temperature and power at this moment.
  virtual Observed look(bool /*may_be_throttled*/) { return {}; }
  /// Since some time in the past.
  [[nodiscard]] virtual std::optional<double> joules() const { return std::nullopt; }

  /// Runs the job several times, untimed. `seconds` is the time that a run of it got.
  virtual Counted count(const Job& /*job*/, double /*seconds*/) { return {}; }
  virtual void switch_profiler(bool /*on*/) {}

 private:
  Watch blind_;
};

/// What a job is measured on.
struct Rig {
  Timer& timer;
  Card& card;
  /// False for a row on all ranks. Each of its runs is theirs too, and they know only the job as it was given.
  bool is_alone = true;
};

}  // namespace warpmark
