// What every way of comparing has in common: files, a history, or runs in turn.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/judge/machine.hpp"
#include "tools/judge/statistics.hpp"
#include "tools/model/pattern.hpp"
#include "tools/model/thresholds.hpp"

namespace warpmark::tools {

/// From worst to best.
enum class Verdict { kFailed, kMissing, kSlower, kUnsure, kFaster, kNew, kSame };
const char* name_of(Verdict verdict);

struct CompareOptions {
  Metric metric{};
  Thresholds thresholds{};
  Pattern filter{};
  bool allow_missing = false;
};

/// A change that came in steps too small to notice.
struct Creep {
  double ratio = 1;
  std::size_t runs_ago = 0;
  std::string commit;
};

struct RowComparison {
  std::string name;
  Verdict verdict = Verdict::kSame;
  bool fails_gate = false;
  bool absent = false;  ///< The new side does not name it at all.
  double threshold = 0;
  std::optional<Sample> base{};
  std::optional<Sample> now{};
  std::optional<Ratio> ratio{};
  std::optional<Creep> creep{};
  std::string message{};
  std::string label{};
  /// Of a slower or faster row: the likely causes, largest first.
  std::vector<Difference<double>> moved{};

  void remark(const std::string& more) { message += (message.empty() ? "" : "; ") + more; }
};

struct Comparison {
  Metric metric{};
  double threshold = 0;
  std::vector<RowComparison> rows{};  ///< Worst first.
  std::vector<Difference<std::string>> context{};
  std::vector<std::string> warnings{};
  std::optional<double> geometric_mean{};

  [[nodiscard]] std::size_t count(Verdict verdict) const;
  [[nodiscard]] bool fails() const;
};

/// A name's benchmark in each run of each side that has it.
struct Sides {
  using Found = std::vector<const Benchmark*>;

  std::string name;
  Found base{};
  Found now{};
};

/// Null if there is none.
const Benchmark* first_with(const Sides::Found& found, Status status);

/// Whether a side has the metric in several runs, which then count as one sample each.
bool is_judged_by_runs(const Sides& sides, const Metric& metric);

/// Fills in all that needs no statistics. None for a row that has nothing to say.
std::optional<RowComparison> describe(const Sides& sides, const CompareOptions& options);

/// Whether both sides have a figure that the other can be divided by.
bool has_ratio(const RowComparison& row);

/// Whether a ratio is further from 1 than the threshold, either way.
bool is_beyond(double ratio, double threshold);

/// Sets the verdict of a row that both sides have measured, from its ratio if it has one.
void judge(RowComparison& row, const Sides& sides, const Metric& metric);

/// Orders the rows, takes their mean, and adds the warnings about thresholds.
void conclude(Comparison& comparison, const CompareOptions& options);

/// Throws `InputError` unless some row was on both sides.
void require_something_compared(const Comparison& comparison);

/// A pattern for `--benchmark_filter` or `--filter` that selects the rows that fail the gate. Empty if none does.
std::string suspects(const Comparison& comparison);

}  // namespace warpmark::tools
