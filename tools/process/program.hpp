// Running a Google Benchmark program, with the library's standard flags alone.
#pragma once

#include <string>
#include <vector>

#include "tools/model/run.hpp"

namespace warpmark::tools {

struct Program {
  std::string path;
  std::string folder = ".";
  std::vector<std::string> flags{};
};

/// A bare name is a file of the current folder if there is one, and else is looked for on the PATH.
Program program_at(const std::string& path, std::vector<std::string> flags);

class TimedOut : public InputError {
 public:
  using InputError::InputError;
};

struct Measured {
  Run run;
  bool exits_as_failed = false;  ///< With code 1, as a Warpmark program does after a wrong result.
};

/// Runs these rows; or, if none are named, all that its flags select. The results go to `stem.json`, and what it prints
/// to `stem.txt`. Throws `TimedOut`, and `InputError` if it ends in any way that its rows do not account for.
Measured measure(const Program& program, const std::vector<std::string>& rows, const std::string& stem, double seconds);

}  // namespace warpmark::tools
