// How far a row's time moves from one process to the next, by what it depends on. docs/compare.md has the figures.
#pragma once

#include <optional>

#include "tools/model/run.hpp"

namespace warpmark::tools {

/// The standard deviation of its logarithm, at the least. None for a row that does not say what it depends on.
std::optional<double> noise_floor(const Benchmark& benchmark, bool same_machine);

/// That of a row that depends on the host, between two machines of one kind.
inline constexpr double kFloorBetweenHosts = 0.12;

/// What the spread of a row's own samples leaves uncertain about their mean. 0 if it does not say.
double own_noise(const Benchmark& benchmark);

}  // namespace warpmark::tools
