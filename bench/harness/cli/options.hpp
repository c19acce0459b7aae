// The command line: our flags, the families', and those of Google Benchmark that the harness must know about.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <warpmark/family.hpp>
#include <warpmark/run.hpp>

namespace warpmark {

using detail::FlagValues;
using detail::RowSpec;

enum class Format { kConsole, kJson, kCsv };

struct Options {
  Build build;
  bool help = false;
  bool version = false;
  bool list_only = false;
  std::optional<int> device;
  bool require_gpu = false;
  bool hardware_counters = false;
  bool device_info = false;
  bool profile = false;
  /// `--benchmark_min_time` gave a count, as in `10x`.
  bool exact_iterations = false;
  int repetitions = 1;

  Format display_format = Format::kConsole;
  Format out_format = Format::kJson;
  std::string out_path;
  std::string color = "auto";

  FlagValues flags;
  /// What is left for Google Benchmark, the program's name first.
  std::vector<std::string> library_arguments;
};

/// `arguments` starts with the program's name. Throws `UsageError`.
Options parse_options(const std::vector<std::string>& arguments, const std::vector<Flag>& family_flags);

std::string help_text(const std::vector<Flag>& family_flags);

}  // namespace warpmark
