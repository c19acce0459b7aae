#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/model/thresholds.hpp"

namespace warpmark::tools {

/// `5%`; or without the sign, `5` from 1 up and `0.05` below. Throws `InputError`.
double parse_threshold(std::string_view text);

/// Lines of `PATTERN THRESHOLD`. Blank lines, and those that start with `#`, are passed over. Throws `InputError`.
std::vector<Thresholds::Rule> parse_threshold_rules(std::string_view text, const std::string& source);

}  // namespace warpmark::tools
