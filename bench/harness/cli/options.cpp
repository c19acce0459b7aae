#include "bench/harness/cli/options.hpp"

#include <algorithm>
#include <cstdlib>
#include <iomanip>

#include "bench/harness/cli/parsing.hpp"
#include "bench/harness/library.hpp"

namespace warpmark {
namespace {

std::vector<Flag> with_harness_flags(const std::vector<Flag>& family_flags) {
  std::vector<Flag> flags{
      {"list_families", "", "Describe each family in a line, in teaching order, and exit."},
      {"show_code", "FAMILY", "Print a family's slow and fast kernel, and exit."},
      {"device", "N", "Run on GPU N, as CUDA counts them (default 0)."},
      {"require_gpu", "", "Exit 2 if there is no usable GPU, instead of running only the CPU rows."},
      {"hardware_counters", "",
       "Add the card's own counters, and what limits each row. =A,B adds CUPTI's metrics A and B."},
      {"axis", "NAME=V1,V2", "Give an axis these values in place of its own, as in --axis size=4MiB,64MiB."},
      {"batch", "N", "Time N runs back to back on a warm cache, and report one: for very short kernels."},
      {"sustained", "SECONDS", "Keep each row running so long, time its second half, and report its energy."},
      {"managed_memory", "", "Add the rows that allocate managed memory. It can hang a shared or virtual card."},
      {"device_info", "", "Describe every GPU, with its measured ceilings, and exit."},
      {"profile", "", "Run each selected row once, in an NVTX range, for Nsight Compute or Systems."},
      {"version", "", "Show Warpmark's version."},
      {"help", "", "Show this text."}};
  flags.insert(flags.end(), family_flags.begin(), family_flags.end());
  return flags;
}

int whole_number(const std::string& flag, const std::string& text, int low, int high) {
  const auto number = to_number<int>(text);
  if (number && *number >= low && *number <= high) return *number;
  throw UsageError(concat("--", flag, " takes a whole number from ", low, " to ", high, ", not '", text, "'"));
}

/// As Google Benchmark reads its switches.
bool is_truthy(const std::string& text) {
  const std::vector<std::string> no{"0", "F", "N", "FALSE", "NO", "OFF"};
  return std::find(no.begin(), no.end(), upper_case(text)) == no.end();
}

std::optional<bool> switch_value(const std::string& text) {
  if (text == "true" || text == "1") return true;
  return text == "false" || text == "0" ? std::optional(false) : std::nullopt;
}

void take_own_flag(const Flag& flag, const std::optional<std::string>& value, FlagValues& flags) {
  if (!flag.value.empty()) {
    if (!value || value->empty())
      throw UsageError(concat("--", flag.name, " needs a value: --", flag.name, "=", flag.value));
    flags[flag.name] = *value;
    return;
  }
  const std::optional<bool> on = switch_value(value.value_or("true"));
  if (!on) throw UsageError(concat("--", flag.name, " takes true or false, not '", *value, "'"));
  if (*on) flags[flag.name] = "";
  if (!*on) flags.erase(flag.name);
}

void add_axis(const std::string& text, detail::AxisTexts& axes) {
  constexpr std::size_t kMostPoints = 4096;
  constexpr std::size_t kLongestValue = 256;
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos)
    throw UsageError(concat("--axis takes a name and its values, as in --axis size=4MiB,64MiB, not '", text, "'"));
  std::vector<std::string>& values = axes[text.substr(0, equals)];
  for (const std::string& value : split(text.substr(equals + 1), ',')) {
    const bool has_odd_character = std::ranges::any_of(value, [](unsigned char c) { return c <= ' ' || c == '/'; });
    if (value.empty() || value.size() > kLongestValue || has_odd_character)
      throw UsageError(concat("--axis: '", value.substr(0, kLongestValue),
                              "' cannot stand in a row's name. Put only commas between the values"));
    values.push_back(value);
  }
  std::size_t points = 1;
  for (const auto& [name, given] : axes) points *= given.size();
  if (points > kMostPoints) throw UsageError(concat("--axis: the values make over ", kMostPoints, " combinations"));
}

void add_metrics(const std::string& list, std::vector<std::string>& metrics) {
  constexpr std::size_t kMostMetrics = 256;
  for (const std::string& name : split(list, ',')) {
    if (name.find("__") == std::string::npos ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.") != std::string::npos)
      throw UsageError(concat("--hardware_counters takes metrics such as dram__bytes.sum, not '", name, "'"));
    metrics.push_back(name);
  }
  if (metrics.size() > kMostMetrics)
    throw UsageError(concat("--hardware_counters takes at most ", kMostMetrics, " metrics"));
}

/// One of Google Benchmark's flags, which may also come from the environment.
std::optional<std::string> library_value(const FlagValues& given, const std::string& name) {
  if (const auto found = given.find(name); found != given.end()) return found->second;
  const char* const value = std::getenv(upper_case(name).c_str());
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

Format format_of(const FlagValues& given, const std::string& flag, Format otherwise) {
  const auto value = library_value(given, flag);
  if (!value) return otherwise;
  if (value == "console") return Format::kConsole;
  if (value == "json") return Format::kJson;
  if (value == "csv") return Format::kCsv;
  throw UsageError(concat("--", flag, " takes console, json or csv, not '", *value, "'"));
}

double seconds_of(const std::string& flag, const std::string& text, double shortest = 0) {
  constexpr double kLongest = 3600;
  const auto seconds = to_number<double>(text.substr(0, text.size() - (text.ends_with('s') ? 1 : 0)));
  if (seconds && *seconds >= shortest && *seconds <= kLongest) return *seconds;
  throw UsageError(concat("--", flag, " takes seconds from ", shortest, " to ", kLongest, ", not '", text, "'"));
}

/// Takes either spelling, and returns the one that this version of the library wants.
std::string min_time(const std::string& value, Options& options) {
  if (!value.ends_with('x')) {
    options.counting = Counting::kAtLeast;
    return concat(seconds_of("benchmark_min_time", value), library::min_time_has_unit() ? "s" : "");
  }
  if (!library::min_time_has_unit())
    throw UsageError("a count in --benchmark_min_time needs Google Benchmark 1.8; give seconds");
  constexpr int kMostIterations = 10'000'000;
  options.counting = Counting::kLibrary;
  return concat(whole_number("benchmark_min_time", value.substr(0, value.size() - 1), 1, kMostIterations), "x");
}

void read_own_flags(const FlagValues& given, Options& options) {
  options.help = given.contains("help");
  options.version = given.contains("version");
  options.list_families = given.contains("list_families");
  if (given.contains("show_code")) options.code_to_show = given.at("show_code");
  options.require_gpu = given.contains("require_gpu");
  options.hardware_counters = given.contains("hardware_counters");
  options.device_info = given.contains("device_info");
  options.profile = given.contains("profile");
  constexpr int kHighestDevice = 1023;
  if (given.contains("device")) options.device = whole_number("device", given.at("device"), 0, kHighestDevice);
  if (given.contains("batch")) options.batch = whole_number("batch", given.at("batch"), 1, kLargestBatch);
  // In half a second the energy counter steps five times.
  if (given.contains("sustained")) options.sustained_seconds = seconds_of("sustained", given.at("sustained"), 1);

  if (options.profile && options.hardware_counters)
    throw UsageError("--profile leaves the counters to the profiler, so it cannot go with --hardware_counters");
  if (given.count("profile") + given.count("batch") + given.count("sustained") > 1)
    throw UsageError("--profile, --batch and --sustained each say how a row is run: give only one");
}

void read_library_flags(const FlagValues& given, Options& options) {
  const auto is_on = [&](const char* flag) { return is_truthy(library_value(given, flag).value_or("false")); };
  options.list_only = is_on("benchmark_list_tests");
  options.interleaved = is_on("benchmark_enable_random_interleaving");
  options.counters_tabular = is_on("benchmark_counters_tabular");
  options.display_format = format_of(given, "benchmark_format", Format::kConsole);
  options.out_format = format_of(given, "benchmark_out_format", Format::kJson);
  options.out_path = library_value(given, "benchmark_out").value_or("");
  const std::string color = library_value(given, "benchmark_color").value_or("auto");
  if (color != "auto") options.color = is_truthy(color) ? "yes" : "no";
  constexpr int kMostRepetitions = 100'000;
  options.repetitions = whole_number("benchmark_repetitions",
                                     library_value(given, "benchmark_repetitions").value_or("1"), 1, kMostRepetitions);
  const auto unit = library_value(given, "benchmark_time_unit");
  options.has_time_unit = unit.has_value();
  if (unit && unit != "ns" && unit != "us" && unit != "ms" && unit != "s") {
    throw UsageError(concat("--benchmark_time_unit takes ns, us, ms or s, not '", *unit, "'"));
  }
  if (const auto warmup = library_value(given, "benchmark_min_warmup_time"))
    options.warmup_seconds = seconds_of("benchmark_min_warmup_time", *warmup);

  // Later flags override earlier ones. The library would empty the output file before anything is measured.
  if (const auto value = library_value(given, "benchmark_min_time"))
    options.library_arguments.push_back("--benchmark_min_time=" + min_time(*value, options));
  if (!options.out_path.empty()) options.library_arguments.emplace_back("--benchmark_out=/dev/null");
}

}  // namespace

Options parse_options(const std::vector<std::string>& arguments, const std::vector<Flag>& family_flags) {
  const std::vector<Flag> known = with_harness_flags(family_flags);
  Options options;
  options.library_arguments.push_back(arguments.empty() ? "bench" : arguments.front());
  FlagValues for_library;
  for (std::size_t n = 1; n < arguments.size(); ++n) {
    const std::string argument = arguments[n] == "-h" ? "--help" : arguments[n];
    const std::size_t equals = argument.find('=');
    const std::string name = argument.starts_with("--") ? argument.substr(0, equals).substr(2) : "";
    const auto value = equals == std::string::npos ? std::nullopt : std::optional(argument.substr(equals + 1));
    const auto flag = std::find_if(known.begin(), known.end(), [&](const Flag& each) { return each.name == name; });
    if (name == "axis") {
      const bool takes_next = !value && n + 1 < arguments.size();
      add_axis(takes_next ? arguments[++n] : value.value_or(""), options.axes);
      continue;
    }
    if (name == "hardware_counters" && value && !switch_value(*value)) {
      options.flags[name] = "";
      add_metrics(*value, options.own_metrics);
      continue;
    }
    if (flag != known.end()) {
      take_own_flag(*flag, value, options.flags);
      continue;
    }
    if (name == "benchmark_out" && !value) throw UsageError("--benchmark_out needs a value: --benchmark_out=FILE");
    for_library[name] = value.value_or("");
    if (name != "benchmark_min_time") options.library_arguments.push_back(argument);
  }

  read_own_flags(options.flags, options);
  read_library_flags(for_library, options);
  return options;
}

std::string help_text(const std::vector<Flag>& family_flags) {
  std::string text = "Measures CUDA optimisations on this machine's GPU, and checks every result.\n\nFlags:\n";
  for (const Flag& flag : with_harness_flags(family_flags)) {
    text += concat("  ", std::left, std::setw(26), concat("--", flag.name, flag.value.empty() ? "" : "=", flag.value),
                   " ", flag.help, "\n");
  }
  return text +
         "\nExit code: 0 if every selected row that can run here was right; 1 for a wrong result or a CUDA error;\n"
         "2 for a bad flag or value, or if nothing was measured; 130 after Ctrl-C.\n\nGoogle Benchmark's flags:\n";
}

}  // namespace warpmark
