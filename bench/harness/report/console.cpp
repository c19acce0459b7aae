#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <sstream>
#include <string_view>

#include "bench/harness/measure/ceilings.hpp"
#include "bench/harness/report/writers.hpp"

namespace warpmark {
namespace {

constexpr std::size_t kScreenWidth = 120;
constexpr std::size_t kWidestName = 66;  // Leaves room for the columns. A longer name gets a line of its own.
constexpr std::size_t kIndent = 4;
constexpr int kTimeWidth = 12;

struct Column {
  const char* title;
  const char* counter;
  int width;
  double scale;
  int digits;  ///< Significant ones; 0 for one decimal.
};

constexpr std::array kColumns{
    Column{"GB/s", "bytes_per_second", 8, 1e-9, 3}, Column{"GFLOP/s", "flops_per_second", 8, 1e-9, 3},
    Column{"%bound", "pct_of_bound", 7, 1, 0},      Column{"%noise", "noise_pct", 7, 1, 0},
    Column{"regs", "registers", 5, 1, 1},           Column{"%occ", "occupancy_pct", 5, 1, 1}};

/// Counters that are in the files only, or that have a column.
bool is_listed_apart(const std::string& counter, double value) {
  constexpr std::array<std::string_view, 4> kReadings{"sm_clock_mhz", "memory_clock_mhz", "temperature_c",
                                                      "power_watts"};
  const bool unused = value == 0 && (counter.ends_with("_requests") || counter.ends_with("_bytes"));
  return unused || std::find(kReadings.begin(), kReadings.end(), counter) != kReadings.end() ||
         std::any_of(kColumns.begin(), kColumns.end(), [&](const Column& column) { return counter == column.counter; });
}

std::string percent_text(double fraction) { return concat(std::fixed, std::setprecision(2), 100 * fraction, "%"); }

std::string cell(const ResultRow& row, const Column& column) {
  const auto found = row.counters.find(column.counter);
  if (found == row.counters.end()) return "";
  if (row.is_fraction) return column.digits == 3 ? percent_text(found->second) : "";
  const double value = found->second * column.scale;
  if (column.digits == 0) return concat(std::fixed, std::setprecision(1), value);
  return column.digits == 1 ? concat(std::lround(value)) : rounded_text(value, column.digits);
}

std::string notes(const ResultRow& row) {
  std::string text = row.label;
  if (row.is_fraction || row.aggregate == "stddev") return "";
  for (const auto& [name, value] : row.counters) {
    if (!is_listed_apart(name, value)) text += concat(text.empty() ? "" : " ", name, "=", std::setprecision(4), value);
  }
  return text;
}

std::string without_time_suffix(std::string name) {
  const std::size_t at = name.rfind(kTimeSuffix);
  return at == std::string::npos ? name : name.erase(at, std::string_view(kTimeSuffix).size());
}

class ConsoleWriter final : public Writer {
 public:
  ConsoleWriter(std::ostream& out, bool color) : out_(out), color_(color) {}

  void start(const RunContext& context) override {
    const std::size_t suffix = std::string_view(kTimeSuffix).size();
    name_width_ = std::clamp(context.name_width, 10 + suffix, kWidestName + suffix) - suffix;
    if (!context.text("gpu_name").empty()) {
      out_ << "GPU: " << context.text("gpu_name") << ", compute capability " << context.text("gpu_compute_capability")
           << ", driver " << context.text("gpu_driver") << "\n";
    }
    out_ << "CPU: " << context.text("cpu_model") << ", " << context.text("num_cpus") << " threads\n"
         << "Build: " << context.text("build_type") << ", CUDA " << context.text("cuda_toolkit") << ", commit "
         << context.text("commit") << "\n\n";
    std::string titles = concat(std::left, std::setw(static_cast<int>(name_width_)), "Benchmark", std::right,
                                std::setw(kTimeWidth), "Time");
    for (const Column& column : kColumns) titles += concat(std::setw(column.width), column.title);
    out_ << titles << "\n" << std::string(titles.size(), '-') << std::endl;
  }

  void row(const ResultRow& row) override {
    if (row.skip) return;
    std::string line = without_time_suffix(row.name);
    if (line.size() > name_width_) {
      out_ << line << "\n";
      line.clear();
    }
    line.resize(name_width_, ' ');
    if (row.error) return finish_line(line, "FAILED: " + *row.error, kRed);

    const std::string time =
        row.is_fraction ? percent_text(row.real_time) : rounded_text(row.real_time, 4) + " " + row.time_unit;
    line += concat(" ", std::setw(kTimeWidth - 1), time);
    for (const Column& column : kColumns) line += concat(" ", std::setw(column.width - 1), cell(row, column));
    finish_line(line, notes(row), "");
    if (!row.warning.empty() && row.aggregate.empty())
      finish_line(std::string(kIndent - 2, ' '), "warning: " + row.warning, kYellow);
  }

  void finish(const RunContext& context, const std::vector<ResultRow>& rows) override {
    if (!context.ceilings.empty()) out_ << "\nMeasured ceilings, which %bound refers to:\n";
    for (const auto& [bound, rate] : context.ceilings) {
      out_ << "  " << name_of(bound).title << ": " << ceiling_text(bound, rate) << "\n";
    }
    std::map<std::string, std::vector<std::string>> skipped;
    for (const ResultRow& row : rows) {
      if (!row.skip) continue;
      std::vector<std::string>& names = skipped[*row.skip];
      if (names.empty() || names.back() != row.name) names.push_back(row.name);
    }
    if (!skipped.empty()) out_ << "\n";
    for (const auto& [reason, names] : skipped) {
      const std::string which = names.size() == 1 ? without_time_suffix(names[0]) : concat(names.size(), " rows");
      finish_line("Skipped", concat(which, ": ", reason, "."), kYellow, " ");
    }
  }

 private:
  static constexpr const char* kRed = "\033[31m";
  static constexpr const char* kYellow = "\033[33m";

  /// Prints `line` with `text` after it, or under it where it does not fit.
  void finish_line(std::string line, const std::string& text, std::string_view color, const char* gap = "  ") {
    const bool colored = color_ && !color.empty();
    if (colored) out_ << color;
    std::istringstream words(text);
    bool first = true;
    for (std::string word; words >> word; first = false) {
      // A short note is not split: it goes whole on one line or the other.
      const std::size_t needed = first && color.empty() ? text.size() : word.size();
      if (line.size() + 2 + needed > kScreenWidth) {
        print_trimmed(line);
        line = std::string(kIndent, ' ') + word;
      } else {
        line += (first ? gap : " ") + word;
      }
    }
    print_trimmed(line);
    out_ << (colored ? "\033[0m" : "") << std::flush;
  }

  void print_trimmed(const std::string& line) { out_ << line.substr(0, line.find_last_not_of(' ') + 1) << "\n"; }

  std::ostream& out_;
  bool color_;
  std::size_t name_width_ = 0;
};

}  // namespace

std::string rounded_text(double value, int digits) {
  constexpr int kMostDecimals = 9;
  const int before_point = value == 0 ? 1 : 1 + static_cast<int>(std::floor(std::log10(std::abs(value))));
  return concat(std::fixed, std::setprecision(std::clamp(digits - before_point, 0, kMostDecimals)), value);
}

std::string ceiling_text(Bound bound, double per_second) {
  return rounded_text(per_second * 1e-9, 3) + (name_of(bound).counts_flops ? " GFLOP/s" : " GB/s");
}

std::unique_ptr<Writer> console_writer(std::ostream& out, bool color) {
  return std::make_unique<ConsoleWriter>(out, color);
}

}  // namespace warpmark
