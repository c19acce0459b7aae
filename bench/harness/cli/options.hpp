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

/// Who decides how many samples a row gets.
enum class Counting {
  kHarness,  ///< Nobody has asked for anything.
  kAtLeast,  ///< The harness, or the library where `--benchmark_min_time` needs more.
  kLibrary,  ///< The library alone: it was given a count, or the harness cannot tell one row from the next.
};

/// The driver's queue holds about 1,000 launches, and all of a sample must fit in behind the blocking kernel.
inline constexpr int kLargestBatch = 512;

struct Options {
  Build build;
  bool help = false;
  bool version = false;
  bool list_only = false;
  bool list_families = false;
  std::string code_to_show;  ///< A family's name.
  std::optional<int> device;
  bool require_gpu = false;
  bool hardware_counters = false;
  std::vector<std::string> own_metrics;
  bool device_info = false;
  bool profile = false;
  std::optional<int> batch;
  double sustained_seconds = 0;

  Counting counting = Counting::kHarness;
  double warmup_seconds = 0;
  int repetitions = 1;
  bool interleaved = false;
  bool has_time_unit = false;
  bool counters_tabular = false;

  Format display_format = Format::kConsole;
  Format out_format = Format::kJson;
  std::string out_path;
  std::string color = "auto";

  FlagValues flags;
  detail::AxisTexts axes;
  /// What is left for Google Benchmark, the program's name first.
  std::vector<std::string> library_arguments;
};

/// `arguments` starts with the program's name. Throws `UsageError`.
Options parse_options(const std::vector<std::string>& arguments, const std::vector<Flag>& family_flags);

std::string help_text(const std::vector<Flag>& family_flags);

}  // namespace warpmark
