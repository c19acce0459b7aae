// The variants of each job in some runs, fastest first.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/judge/statistics.hpp"
#include "tools/model/pattern.hpp"

namespace warpmark::tools {

struct RankedRow {
  std::string name;
  std::string variant;
  Sample time{};
  int place = 0;  ///< Rows that tie share the first of their places.
  bool tied = false;
  bool is_baseline = false;
  Ratio speedup{};
  std::optional<double> pct_of_bound{};
  std::string label{};
  std::string warning{};
};

struct RankedJob {
  std::string job;
  std::vector<RankedRow> rows;
};

struct Ranking {
  std::vector<RankedJob> jobs;
  std::vector<Benchmark> failed;
  std::size_t alone = 0;  ///< Rows whose job has no other variant.
  std::vector<std::string> warnings;
};

/// Speed-ups are over the fastest row of the variant `baseline`; in a job without it, over the slowest row.
/// Throws `InputError` if no job has two variants, or none has that baseline.
/// A name that several runs have is marked with its file.
Ranking rank(const std::vector<Run>& runs, const Pattern& filter, const std::string& baseline);

}  // namespace warpmark::tools
