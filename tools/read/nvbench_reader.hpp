#pragma once

#include <string>

#include "tools/model/run.hpp"

namespace warpmark::tools {

/// The JSON of NVIDIA's nvbench. Each state is a row, `benchmark/axis:value/…`, whose time is its cold GPU time.
/// Throws `InputError`.
Run read_nvbench(const std::string& text, const std::string& source);

}  // namespace warpmark::tools
