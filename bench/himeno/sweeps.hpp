// What the rows on one device and those on many have in common.
#pragma once

#include <warpmark/warpmark.hpp>

#include "kernels/himeno/checks.hpp"

namespace warpmark::himeno {

inline constexpr int kGpuSweeps = 24;   // Fixed: small grids stay in L2 after the first, so the count sets their score.
inline constexpr int kCpuSweeps = 3;    // The fewest that give `gosa`.
inline constexpr int kCheckSweeps = 7;  // No depth divides it, so whole passes and left-over sweeps are both checked.

template <typename T>
Work work_of_a_sweep(const Grid& grid) {
  const auto points = static_cast<double>(grid.interior_points());
  return {.bytes = points * kWordsPerPoint * sizeof(T), .flops = points * kFlopsPerPoint};
}

/// For the standard start, reports `gosa` and compares it with what is known.
template <typename T>
Verdict check_gosa(benchmark::State& state, const Problem& problem, const std::vector<double>& gosa) {
  if (problem.start != Start::kStandard) return Verdict::right();
  state.counters["gosa"] = gosa[2];
  return matches_known_gosa<T>(problem.grid, gosa).value_or(Verdict::right());
}

/// The axes that make a problem. Each has one value.
struct Case {
  Choice<Grid> size;
  Choice<Start> start;
};

enum class Scaling {
  kStrong,  ///< The ranks share the grid.
  kWeak,    ///< Each rank has as many planes as the grid.
};

/// Whether a launcher started this process, or it has several GPUs.
bool is_scaling_run(const Rows& rows);

template <typename T>
void add_distributed(Rows& rows, const Case& base, Scaling scaling);
template <typename T>
void add_cpu_distributed(Rows& rows, const Case& base, Scaling scaling);

}  // namespace warpmark::himeno
