#pragma once

#include <string>

namespace warpmark {

/// What results say about the program that measured them. `--benchmark_context=commit=…` overrides it.
struct Build {
  std::string type{};
  std::string commit{};
};

/// A whole benchmark program: reads the flags, runs the selected rows of every `Family` and every benchmark that
/// is registered with the library, and returns the exit code. Call it once in a process, or link `warpmark::main`.
int run(int argc, char** argv, const Build& build = {});

}  // namespace warpmark
