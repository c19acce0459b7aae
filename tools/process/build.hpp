// Building the working tree, or another revision beside it.
#pragma once

#include <string>

#include "tools/process/program.hpp"

namespace warpmark::tools {

/// Runs a shell command in a folder, and shows its output. Throws `InputError` if it fails.
void build_in(const std::string& folder, const std::string& command);

/// The same program at another commit. That is cloned and built under `.git/warpmark/`, where the eight that were used
/// last are kept. The checkout is not touched. Throws `InputError`.
Program build_aside(const std::string& commit, const std::string& command, const Program& program);

}  // namespace warpmark::tools
