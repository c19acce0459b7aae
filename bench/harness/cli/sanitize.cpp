#include "bench/harness/cli/sanitize.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <span>

#include "bench/harness/process/terminal.hpp"
#include "results/pattern.hpp"
#include "results/process/command.hpp"
#include "results/run.hpp"
#include "results/text.hpp"

namespace warpmark {
namespace {

constexpr const char* kRowsVariable = "WARPMARK_SANITIZED_ROWS";
constexpr int kExitFound = 99;
constexpr std::string_view kReportMark = "=========";

/// With the flags that a `main` of the user's own may have taken out.
std::vector<std::string> own_command() {
  std::vector<std::string> words;
  std::ifstream file("/proc/self/cmdline");
  for (std::string word; std::getline(file, word, '\0');) words.push_back(word);
  words.at(0) = std::filesystem::read_symlink("/proc/self/exe");
  return words;
}

/// The first lines of the first report, which say what happened and where. If that is in a function such as
/// `atomicAdd`, the last frame has the kernel's own line.
std::string first_report(std::string_view output) {
  constexpr std::size_t kLines = 4;
  constexpr std::string_view kFrame = "Device Frame:";
  std::vector<std::string_view> lines;
  std::string called_from;
  while (!output.empty()) {
    std::string_view line = take_line(output);
    if (!line.starts_with(kReportMark)) continue;
    line = trimmed(line.substr(kReportMark.size()));
    if (line.empty() && !lines.empty()) break;
    if (line.starts_with(kFrame)) {
      called_from = fmt::format(", called from {}", trimmed(line.substr(kFrame.size())));
    } else if (lines.size() < kLines && !line.empty() && line != "COMPUTE-SANITIZER") {
      lines.push_back(line);
    }
  }
  return fmt::format("{}{}", fmt::join(lines, " "), called_from);
}

class Sanitizer {
 public:
  Sanitizer(std::string tool, double seconds_a_row) : tool_(std::move(tool)), seconds_a_row_(seconds_a_row) {}

  /// A start costs seconds, so rows go together; and where they are not clean, each half is looked at by itself.
  void search(std::span<const std::string> rows, Findings& findings) const {
    const std::string filter =
        pattern_for({rows.begin(), rows.end()}, rows.size() == 1 ? std::string::npos : kLongestPattern);
    const std::string trouble = filter == "." ? "" : trouble_with(filter, rows.size());
    if (filter != "." && trouble.empty()) return;
    const std::size_t known = findings.size();
    if (rows.size() > 1) {
      search(rows.first(rows.size() / 2), findings);
      search(rows.subspan(rows.size() / 2), findings);
    }
    if (findings.size() > known || trouble.empty()) return;
    for (const std::string& row : rows)
      findings[row] =
          rows.size() == 1 ? trouble : fmt::format("in one of {} rows that ran together, {}", rows.size(), trouble);
  }

 private:
  [[nodiscard]] std::string trouble_with(const std::string& filter, std::size_t rows) const {
    // Libraries make calls that they expect to fail, and a row that uses no card is none the worse for it.
    Command command{.words = {"compute-sanitizer", "--tool", tool_, "--error-exitcode", std::to_string(kExitFound),
                              "--report-api-errors", "no", "--require-cuda-init", "no"},
                    .environment = {{kRowsVariable, filter}},
                    .seconds = seconds_a_row_ * static_cast<double>(rows)};
    std::ranges::copy(own_command(), std::back_inserter(command.words));
    const Finished run = run_command(command);
    if (run.exit_code == kExitFound) return fmt::format("{} found: {}", tool_, first_report(run.out + run.err));
    if (run.timed_out)
      return fmt::format("{} did not get through it in {:g} s: give it a smaller size, or a longer --row_timeout",
                         tool_, *command.seconds);
    const bool were_all_skipped =
        run.exit_code == kExitUsage && run.err.find("every selected row was skipped") != std::string::npos;
    if (run.exit_code == kExitRight || were_all_skipped) return "";
    const std::size_t failure = run.out.find("FAILED: ");
    std::string_view rest = failure == std::string::npos ? "" : std::string_view(run.out).substr(failure);
    return fmt::format("under {} it ended with exit code {}: {}", tool_, run.exit_code,
                       rest.empty() ? run.last_words() : take_line(rest));
  }

  std::string tool_;
  double seconds_a_row_;
};

}  // namespace

Findings sanitize_rows(const std::vector<std::string>& rows, const std::vector<std::string>& tools,
                       double seconds_a_row) {
  try {
    run_command({.words = {"compute-sanitizer", "--version"}});
  } catch (const InputError& error) {
    throw UsageError(fmt::format(
        "--sanitize needs compute-sanitizer, which comes with the CUDA toolkit, on the PATH: {}", error.what()));
  }
  Findings findings;
  for (const std::string& tool : tools) {
    std::vector<std::string> clean = rows;
    std::erase_if(clean, [&](const std::string& row) { return findings.contains(row); });
    if (clean.empty()) break;
    say(fmt::format("running {} {} under {}", clean.size(), clean.size() == 1 ? "row" : "rows", tool));
    Sanitizer(tool, seconds_a_row).search(clean, findings);
  }
  return findings;
}

Options as_asked_by_sanitizer(Options options) {
  const char* const rows = std::getenv(kRowsVariable);
  if (rows == nullptr) return options;
  options.sanitizers.clear();
  options.own_metrics.clear();
  options.settings = {.mode = Mode::kProfile};
  options.in_process = true;
  options.library_words.insert(
      options.library_words.end(),
      {fmt::format("--benchmark_filter={}", rows), "--benchmark_out=", "--benchmark_format=console",
       "--benchmark_repetitions=1", "--benchmark_min_time=0", "--benchmark_min_warmup_time=0"});
  return options;
}

}  // namespace warpmark
