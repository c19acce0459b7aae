// Judging a run against the runs before it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/judge/verdicts.hpp"
#include "tools/model/history.hpp"

namespace warpmark::tools {

/// `past` is from `runs_before`, and may be empty. It has not been through `conclude`.
Comparison compare_with_past(const History& past, const std::vector<Run>& now, const CompareOptions& options);

/// What a paired run needs to know of a row's past.
struct Precedent {
  KeptLevel level;
  double last_seconds = 0;
  std::string last_commit;
};

/// By name, for the rows that have a time in `past`.
std::map<std::string, Precedent> precedents_of(const History& past, const Thresholds& thresholds);

}  // namespace warpmark::tools
