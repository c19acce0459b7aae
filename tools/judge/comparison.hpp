// Judging one set of runs against another.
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
  std::string metric = "real_time";
  Thresholds thresholds{};
  Pattern filter{};
  bool allow_missing = false;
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
  std::string message{};
  std::string label{};
  /// Of a slower row: the likely causes.
  std::vector<Difference<double>> moved{};
};

struct Comparison {
  std::string metric;
  double threshold = 0;
  std::vector<RowComparison> rows;  ///< Worst first.
  std::vector<Difference<std::string>> context;
  std::vector<std::string> warnings;
  std::optional<double> geometric_mean;

  [[nodiscard]] std::size_t count(Verdict verdict) const;
  [[nodiscard]] bool fails() const;
};

/// A pattern for `--benchmark_filter` or `--filter` that selects the rows that fail the gate. Empty if none does.
std::string suspects(const Comparison& comparison);

/// Neither side may be empty. Throws `InputError` if they have nothing to compare.
Comparison compare(const std::vector<Run>& base, const std::vector<Run>& now, const CompareOptions& options);

}  // namespace warpmark::tools
