// How far a row's time moves from one process to the next. docs/compare.md has the measurements behind these figures.
#pragma once

#include <optional>
#include <string>

#include "results/run.hpp"

namespace warpmark {

/// For rows whose samples do not show their noise: about the worst that is common on shared machines.
inline constexpr double kAssumedNoise = 0.10;

/// That of a row that depends on the host, between two machines of one kind.
inline constexpr double kFloorBetweenHosts = 0.12;

/// Where the two sides ran.
struct Machines {
  bool are_same = false;
  bool are_strangers = false;  ///< The base is a history that has not seen the new one. Both are false if not known.
  bool are_virtual = false;
  bool have_other_cards = false;  ///< Than Hopper's, whose clock stands still.
};

/// Files of release 1.0 lack `depends_on`, and it is worked out from their other fields.
std::string dependence_of(const Row& row);

/// The standard deviation of its logarithm, at the least, if so many `operations` count as one piece of work. None for
/// a row that does not say what it depends on.
std::optional<double> noise_floor(const Row& row, Machines machines, double operations = 1);

/// What the spread of its own samples leaves uncertain. None for a row that shows its noise neither by `noise_pct` nor
/// by repetitions.
std::optional<double> own_noise(const Row& row);

/// Whether the row's time depends on the host or its link. Unchanged, two processes have then been 7 times apart.
bool needs_several_processes(const Row& row, const Metric& metric);

/// The deviation of the logarithm of a ratio between two processes, for unchanged code of this row's kind.
double ordinary_deviation(const Row& row, Machines machines = {});

}  // namespace warpmark
