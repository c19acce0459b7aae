#pragma once

#include <cstddef>
#include <vector>

namespace warpmark::tools {

struct ChangePoint {
  std::size_t index;  ///< Of the first value at the new level.
  double ratio;       ///< Of the new level to the one before it.
};

/// Where a series of positive values steps to another level, by more than `threshold`, and stays for two values or
/// more.
std::vector<ChangePoint> find_change_points(const std::vector<double>& values, double threshold);

}  // namespace warpmark::tools
