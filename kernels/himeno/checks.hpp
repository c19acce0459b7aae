// What makes a Himeno result right.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include <warpmark/verify.hpp>

#include "kernels/himeno/solver.hpp"

namespace warpmark::himeno {

struct StandardSize {
  std::string_view name;
  Grid grid;
};

inline constexpr std::array<StandardSize, 5> kStandardSizes{{{"XS", {32, 32, 64}},
                                                             {"S", {64, 64, 128}},
                                                             {"M", {128, 128, 256}},
                                                             {"L", {256, 256, 512}},
                                                             {"XL", {512, 512, 1024}}}};

/// Compares the gosa of the first sweeps from the standard start with the known values after 1, 3 and 10, as far as
/// they go. Nothing is known for a grid that is no standard size.
template <typename T>
std::optional<Verdict> matches_known_gosa(const Grid& grid, const std::vector<double>& gosa);

/// All that some sweeps produced.
template <typename T>
struct Outcome {
  std::vector<T> pressure;
  std::vector<double> gosa;
};

/// Takes the solver, so that its memory is free again for the next one.
template <template <typename> typename AnySolver, typename T>
Outcome<T> outcome_of(std::unique_ptr<AnySolver<T>> solver, int sweeps) {
  solver->advance(sweeps, nullptr);
  return {solver->pressure(), solver->gosa()};
}

/// The field of `outcome` cut down to some of its planes.
template <typename T>
Outcome<T> only_planes(Outcome<T> outcome, const Grid& grid, Planes planes) {
  outcome.pressure.resize(planes.end * grid.plane_points());
  outcome.pressure.erase(outcome.pressure.begin(), outcome.pressure.begin() + planes.first * grid.plane_points());
  return outcome;
}

/// Whether every point and every sweep's gosa agree.
template <typename T>
Verdict agrees(const Outcome<T>& actual, const Outcome<T>& reference);

/// The residuals of the random start, laid out as the pressure.
template <typename T>
std::vector<T> first_residuals(Grid grid);

/// Whether each point is within the error that a field may have.
template <typename T>
Verdict same_field(const std::vector<T>& actual, const std::vector<T>& expected);

}  // namespace warpmark::himeno
