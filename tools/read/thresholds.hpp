#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/judge/pattern.hpp"

namespace warpmark::tools {

/// How much worse a row may get, as a fraction. The first rule whose pattern matches its name decides.
struct Thresholds {
  struct Rule {
    Pattern pattern;
    double threshold;
  };

  double otherwise = 0.05;
  std::vector<Rule> rules{};

  [[nodiscard]] double of(const std::string& name) const;
};

/// `5%`; or without the sign, `5` from 1 up and `0.05` below. Throws `InputError`.
double parse_threshold(std::string_view text);

/// Lines of `PATTERN THRESHOLD`. Blank lines, and those that start with `#`, are passed over. Throws `InputError`.
std::vector<Thresholds::Rule> parse_threshold_rules(std::string_view text, const std::string& source);

}  // namespace warpmark::tools
