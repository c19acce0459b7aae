// Each benchmark's course through a history. The runs are oldest first, and must outlive the trends.
#pragma once

#include <string>
#include <vector>

#include "results/pattern.hpp"
#include "tools/judge/change_points.hpp"
#include "tools/judge/machine.hpp"

namespace warpmark::tools {

/// Smaller steps come and go with a card's clock.
inline constexpr double kSmallestChange = 0.01;

struct Trend {
  std::string name;
  std::string machine;
  std::vector<const Run*> runs{};  ///< Those in which it has a positive figure.
  std::vector<double> values{};
  std::vector<ChangePoint> changes{};
  bool is_of_kernel_time = false;
  /// A benchmark that has a kernel time in only some runs has a trend for each clock, which this names.
  std::string clock{};

  /// The name for a reader.
  [[nodiscard]] std::string title() const;

  /// What else was new in the run where a change began: the driver, say.
  [[nodiscard]] std::vector<Difference<std::string>> also_new_at(const ChangePoint& change) const;
};

/// One for each benchmark on each kind of machine. Throws `InputError` if that makes none.
std::vector<Trend> find_trends(const std::vector<Run>& runs, const std::string& metric, const Pattern& filter,
                               double threshold);

}  // namespace warpmark::tools
