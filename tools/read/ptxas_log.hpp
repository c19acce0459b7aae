#pragma once

#include <string>
#include <string_view>

#include "tools/model/kernels.hpp"

namespace warpmark::tools {

/// Takes any build log that holds the output of `ptxas -v`. Throws `InputError` if it has none, or is garbled.
Kernels parse_ptxas_log(std::string_view text, const std::string& source);

}  // namespace warpmark::tools
