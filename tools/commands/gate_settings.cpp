#include "tools/commands/gate_settings.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <set>

#include "tools/commands/commands.hpp"
#include "tools/model/text.hpp"

namespace warpmark::tools {
namespace {

std::string setting(const char* name, const std::string& otherwise = "") {
  const char* const value = std::getenv(name);
  return value == nullptr || *value == '\0' ? otherwise : value;
}

/// As Google Benchmark reads its switches.
bool is_on(const char* name) {
  return !std::set<std::string>{"0", "f", "n", "false", "no", "off"}.contains(lower_case(setting(name, "0")));
}

double seconds(const char* name, const std::string& otherwise) {
  const std::string text = setting(name, otherwise);
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (*end == '\0' && value > 0 && value <= kLongestSeconds) return value;
  throw InputError(fmt::format("{} takes seconds above 0 and up to {:.0f}, not '{:.40}'", name, kLongestSeconds, text));
}

CompareOptions compare_options() {
  try {
    return JudgingArguments{.threshold = setting("WARPMARK_THRESHOLD", "5%"),
                            .thresholds_file = setting("WARPMARK_THRESHOLDS"),
                            .filter = setting("WARPMARK_FILTER"),
                            .allow_missing = is_on("WARPMARK_ALLOW_MISSING")}
        .options();
  } catch (const InputError& error) {
    throw InputError(fmt::format("WARPMARK_THRESHOLD, WARPMARK_THRESHOLDS or WARPMARK_FILTER: {}", error.what()));
  }
}

}  // namespace

std::string results_folder() { return setting("WARPMARK_RESULTS", "warpmark-results"); }

GateSettings read_gate_settings() {
  const std::string main_branch = setting("WARPMARK_MAIN");
  return {.bench = setting("WARPMARK_BENCH", "build/bench"),
          .build = setting("WARPMARK_BUILD", "true"),
          .filter = setting("WARPMARK_FILTER", "."),
          .repetitions = setting("WARPMARK_REPETITIONS", "5"),
          .results = results_folder(),
          .options = compare_options(),
          .history = {setting("WARPMARK_REMOTE", "origin"), setting("WARPMARK_BRANCH", "warpmark-history")},
          .paired = is_on("WARPMARK_PAIRED"),
          .main_branch = main_branch.empty() ? std::nullopt : std::optional(main_branch),
          .timeout_seconds = seconds("WARPMARK_TIMEOUT", "2400"),
          .paired_seconds = seconds("WARPMARK_MAX_TIME", "1200")};
}

}  // namespace warpmark::tools
