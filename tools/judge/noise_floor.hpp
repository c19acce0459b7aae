// The noise of `common/noise.hpp`, for a row that was read from a file.
#pragma once

#include <optional>
#include <string>

#include "common/noise.hpp"
#include "tools/model/run.hpp"

namespace warpmark::tools {

/// Where the two sides ran.
struct Machines {
  bool are_same = false;
  bool are_strangers = false;  ///< The base is a history that has not seen the new one. Both are false if not known.
  bool are_virtual = false;
};

/// Files of release 1.0 lack `depends_on`, and it is worked out from their other fields.
std::string dependence_of(const Benchmark& row);

std::optional<double> noise_floor(const Benchmark& benchmark, Machines machines);
double own_noise(const Benchmark& benchmark);

}  // namespace warpmark::tools
