// What the compiler gave each kernel of a build.
#pragma once

#include <map>
#include <string>
#include <utility>

namespace warpmark::tools {

struct Resources {
  int registers = 0;  ///< 0 for a function that kernels call: it has no count of its own.
  int spill_stores = 0;
  int spill_loads = 0;
  int stack_bytes = 0;
  int shared_bytes = 0;

  bool operator==(const Resources&) const = default;
};

/// By demangled name and architecture. Of two files' kernels with one name, each figure is the worse.
using Kernels = std::map<std::pair<std::string, std::string>, Resources>;

}  // namespace warpmark::tools
