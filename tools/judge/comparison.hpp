// Judging one set of runs against another.
#pragma once

#include <vector>

#include "tools/judge/noise_floor.hpp"
#include "tools/judge/verdicts.hpp"

namespace warpmark::tools {

/// For rows whose samples do not show their noise: about the worst that is common on shared machines.
inline constexpr double kAssumedNoise = 0.10;

/// The ratio of a row that has one run a side, by its own samples and the floor for its kind.
Ratio ratio_of_two_runs(const RowComparison& row, const Sides& sides, const Metric& metric, Machines machines,
                        Intervals& intervals);

/// Neither side may be empty. Throws `InputError` if they have nothing to compare.
Comparison compare(const std::vector<Run>& base, const std::vector<Run>& now, const CompareOptions& options);

}  // namespace warpmark::tools
