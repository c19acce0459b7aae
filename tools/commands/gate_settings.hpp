// The gate's settings, which come from the environment. docs/ci.md lists them.
#pragma once

#include <optional>
#include <string>

#include "tools/judge/verdicts.hpp"
#include "tools/process/history_branch.hpp"

namespace warpmark::tools {

struct GateSettings {
  std::string bench;
  std::string build;
  std::string filter;
  std::string repetitions;
  std::string results;
  CompareOptions options;
  HistoryBranch history;
  bool paired = false;
  std::optional<std::string> main_branch;
  double timeout_seconds = 0;  ///< For one run of the program.
  double paired_seconds = 0;   ///< For the paired runs against one commit.
};

/// By itself, since a bad setting must be reported there too.
std::string results_folder();

/// Throws `InputError`, which names the variable.
GateSettings read_gate_settings();

}  // namespace warpmark::tools
