#pragma once

#include <string>
#include <vector>

#include "tools/model/kernels.hpp"

namespace warpmark::tools {

/// A kernel or a function, as one file's compilation has it.
struct CompiledKernel {
  std::string symbol;
  std::string architecture;
  Resources resources{};
};

/// Files come in any order, so namesakes are numbered from the worst. A template that many files use counts once.
Kernels by_readable_name(const std::vector<CompiledKernel>& compiled);

}  // namespace warpmark::tools
