#pragma once

#include <string>
#include <string_view>

#include "tools/model/kernels.hpp"

namespace warpmark::tools {

/// Whether the file is a program, an object, a library or a cubin, by its first bytes.
bool is_compiled_file(const std::string& path);

/// The output of `cuobjdump -res-usage -sass`. Machine code does not mark its spills, so every byte that a kernel
/// stores to local memory or loads from it counts as one. Throws `InputError` if it lists no kernel.
Kernels parse_cuobjdump_listing(std::string_view text, const std::string& source);

}  // namespace warpmark::tools
