// Running two programs in turn, until their pairs decide.
#pragma once

#include <string>
#include <vector>

#include "tools/judge/pairs.hpp"
#include "tools/process/program.hpp"

namespace warpmark::tools {

struct Turns {
  Program old;
  Program now;
  std::vector<std::string> rows{};  ///< Empty for all that their flags select.
  double seconds = 0;
  /// Gets `old/` and `new/`, with a run each for each pair.
  std::string folder;
};

/// Adds to `pairs` until every row is decided or the time is spent. Throws `InputError` if not even one pair could be
/// made, or a program broke down. After `Interrupted`, `pairs` holds those so far.
void run_in_turn(const Turns& turns, Pairs& pairs);

}  // namespace warpmark::tools
