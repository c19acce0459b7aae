// A history is a folder with one record a run, which is never changed. docs/ci.md gives the format.
#pragma once

#include <string>
#include <vector>

#include "tools/model/run.hpp"

namespace warpmark::tools {

/// The same for the same run, however its file was saved.
std::string record_id(const Run& run);

struct Recorded {
  std::string path;
  bool is_new = false;
};

/// Throws `InputError`, also if the run is there already under another commit.
Recorded record(const Run& run, const std::string& folder, const std::string& commit);

bool is_history(const std::string& path);

struct History {
  /// Oldest first. Each benchmark has only its median of the one metric, so that thousands of runs fit in memory.
  std::vector<Run> runs;
  std::vector<std::string> warnings;  ///< The damaged files, which were passed over.
};

/// Throws `InputError` if no record can be read, or one is from a newer Warpmark.
History read_history(const std::string& folder, const std::string& metric);

}  // namespace warpmark::tools
