#pragma once

#include <string>
#include <string_view>

#include "tools/model/thresholds.hpp"

namespace warpmark::tools {

/// `otherwise` is `5%`; or without the sign, `5` from 1 up and `0.05` below, which gets a warning. `rules` are lines of
/// `PATTERN THRESHOLD`, and a `#` starts a comment. `source` is their file. Throws `InputError`.
Thresholds parse_thresholds(std::string_view otherwise, std::string_view rules = "", const std::string& source = "");

}  // namespace warpmark::tools
