// The variants of each job in some runs, fastest first.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/pattern.hpp"
#include "tools/judge/statistics.hpp"

namespace warpmark::tools {

struct RankedRow {
  std::string name;
  std::string variant;
  Name parts{};
  bool is_declared = false;  ///< By a family, whose first variant is the one that the others improve on.
  bool is_on_host = false;
  Sample time{};
  int place = 0;  ///< Rows that tie share the first of their places.
  bool tied = false;
  bool is_baseline = false;
  Ratio speedup{};
  std::optional<double> pct_of_bound{};
  std::string label{};
  std::string warning{};
  std::string unchecked{};
  std::string fails_as{};  ///< A row of this very variant that has failed: in another job, or in another run.
  std::map<std::string, double> counters{};  ///< Those that were asked for, if it has them.
};

struct RankedJob {
  std::string job;
  std::vector<RankedRow> rows;
  bool by_kernel_time = false;

  /// The fastest row with no doubt, or null. A failure of its variant is a doubt, and so is a warning other than of
  /// throttling, and a part that was not checked if a rival has no such part.
  [[nodiscard]] const RankedRow* winner() const;
  /// The other rows that share the winner's place, and have no doubt either.
  [[nodiscard]] std::vector<const RankedRow*> ties() const;
  [[nodiscard]] std::string doubt_on(const RankedRow& row) const;
};

struct Ranking {
  std::vector<RankedJob> jobs;
  std::vector<Row> failed;
  std::vector<std::string> alone;  ///< Rows whose job has no other variant.
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  std::vector<std::string> counters;
};

/// A job goes by its kernel times if all of its rows on the card have one.
/// Speed-ups are over the fastest row of the variant `baseline`; in a job without it, over a family's first row, as on
/// the console, or else over the slowest. Throws `InputError` if no job has that baseline, or no row one of the
/// `counters`. A name that several runs have is marked with its file.
Ranking rank(const std::vector<Run>& runs, const Pattern& filter, const std::string& baseline,
             const std::vector<std::string>& counters = {});

}  // namespace warpmark::tools
