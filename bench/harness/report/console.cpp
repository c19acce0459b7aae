#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <optional>
#include <set>
#include <sstream>
#include <string_view>
#include <utility>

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
bool is_listed_apart(const std::string& counter) {
  constexpr std::array<std::string_view, 5> kInFilesOnly{"samples", "sm_clock_mhz", "memory_clock_mhz", "temperature_c",
                                                         "power_watts"};
  return std::find(kInFilesOnly.begin(), kInFilesOnly.end(), counter) != kInFilesOnly.end() ||
         std::any_of(kColumns.begin(), kColumns.end(), [&](const Column& column) { return counter == column.counter; });
}

std::string percent_text(double fraction) { return concat(std::fixed, std::setprecision(2), 100 * fraction, "%"); }

std::string cell(const ResultRow& row, const Column& column) {
  const auto found = row.run.counters.find(column.counter);
  if (found == row.run.counters.end()) return "";
  if (row.is_fraction()) return column.digits == 3 ? percent_text(found->second) : "";
  const double value = found->second * column.scale;
  if (column.digits == 0) return concat(std::fixed, std::setprecision(1), value);
  return column.digits == 1 ? concat(std::lround(value)) : rounded_text(value, column.digits);
}

/// The counters that have no column of ours, by name.
std::map<std::string, std::string> other_counters(const ResultRow& row, bool with_unused) {
  std::map<std::string, std::string> texts;
  for (const auto& [name, counter] : row.run.counters) {
    const bool unused = counter.value == 0 && (name.ends_with("_requests") || name.ends_with("_bytes"));
    if (is_listed_apart(name) || (unused && !with_unused)) continue;
    texts[name] = row.is_fraction() ? percent_text(counter.value) : concat(std::setprecision(4), counter.value);
  }
  return texts;
}

std::string without_time_suffix(std::string name) {
  const std::size_t at = name.rfind(library::kTimeSuffix);
  return at == std::string::npos ? name : name.erase(at, std::string_view(library::kTimeSuffix).size());
}

/// The library's own table, without the description of the machine that it would print first.
class LibraryTable final : public benchmark::ConsoleReporter {
 public:
  LibraryTable(std::ostream& out, ConsoleStyle style, std::size_t name_width)
      : ConsoleReporter(static_cast<OutputOptions>((style.color ? OO_Color : 0) | (style.tabular ? OO_Tabular : 0))) {
    SetOutputStream(&out);
    name_field_width_ = name_width;
  }
};

class ConsoleWriter final : public Writer {
 public:
  ConsoleWriter(std::ostream& out, ConsoleStyle style) : out_(out), style_(style) {}

  void start(const RunContext& context) override {
    longest_name_ = context.name_width;
    const auto text = [&](const char* key) {
      const Json& value = context.fields.at(key);
      return value.is_string() ? value.get<std::string>() : value.dump();
    };
    if (context.fields.contains("gpu_compute_capability")) {
      out_ << "GPU: " << text("gpu_name") << ", compute capability " << text("gpu_compute_capability") << ", driver "
           << text("gpu_driver") << "\n";
    }
    out_ << "CPU: " << text("cpu_model") << ", " << text("num_cpus") << " threads\n"
         << "Build: " << text("build_type") << ", CUDA " << text("cuda_toolkit") << ", commit " << text("commit")
         << std::endl;
  }

  void row(const ResultRow& row) override {
    if (row.status == Status::kSkipped) {
      skipped_[row.message].insert(row.run.run_name.str());
    } else if (row.is_plain || row.is_fit()) {
      write_as_library(row);
    } else {
      write(row);
    }
  }

  void finish(const RunContext& context) override {
    if (!context.ceilings.empty()) out_ << "\nMeasured ceilings, which %bound refers to:\n";
    for (const auto& [bound, rate] : context.ceilings) {
      out_ << "  " << name_of(bound).title << ": " << ceiling_text(bound, rate) << "\n";
    }
    if (!skipped_.empty()) out_ << "\n";
    for (const auto& [reason, names] : skipped_) {
      const std::string which = names.size() == 1 ? without_time_suffix(*names.begin()) : concat(names.size(), " rows");
      finish_line("Skipped", concat(which, ": ", reason, "."), kYellow, " ");
    }
  }

 private:
  void write_as_library(const ResultRow& row) {
    if (!library_table_) {
      out_ << "\n";
      library_table_.emplace(out_, style_, longest_name_);
    }
    titles_.clear();
    library_table_->ReportRuns({row.run});
    out_.flush();
  }

  void write(const ResultRow& row) {
    const std::size_t suffix = std::string_view(library::kTimeSuffix).size();
    const std::size_t name_width = std::clamp(longest_name_, 10 + suffix, kWidestName + suffix) - suffix;
    std::string titles = concat(std::left, std::setw(static_cast<int>(name_width)), "Benchmark");
    std::string cells;
    const auto add_column = [&](const std::string& title, int width, const std::string& text) {
      titles += concat(std::setw(width), title);
      cells += concat(" ", std::setw(width - 1), text);
    };
    add_column("Time", kTimeWidth,
               row.is_fraction() ? percent_text(row.real_time())
                                 : concat(rounded_text(row.real_time(), 4), " ", GetTimeUnitString(row.run.time_unit)));
    for (const Column& column : kColumns) add_column(column.title, column.width, cell(row, column));
    std::string notes = row.run.report_label;
    for (const auto& [name, text] : other_counters(row, style_.tabular)) {
      if (style_.tabular) add_column(name, std::max(static_cast<int>(name.size()) + 1, kTimeWidth), text);
      if (!style_.tabular) notes += concat(notes.empty() ? "" : " ", name, "=", text);
    }
    const bool is_first = std::exchange(last_row_, row.run.run_name.str()) != row.run.run_name.str();
    const bool is_repeated = std::exchange(last_notes_, notes) == notes && !is_first;
    if (is_repeated || row.is_fraction() || row.run.aggregate_name == "stddev") notes.clear();
    if (row.has_time() || titles_.empty()) head_with(titles);

    std::string line = without_time_suffix(row.run.benchmark_name());
    if (line.size() > name_width) out_ << std::exchange(line, "") << "\n";
    line.resize(name_width, ' ');
    if (!row.has_time()) return finish_line(line, "FAILED: " + row.message, kRed);
    finish_line(line + cells, notes, "");
    if (row.limiter && is_first) finish_line(std::string(kIndent - 2, ' '), row.limiter->sentence, "");
    if (!row.warning.empty() && !row.is_aggregate())
      finish_line(std::string(kIndent - 2, ' '), "warning: " + row.warning, kYellow);
  }

  /// Starts a table, unless the one above has these columns.
  void head_with(const std::string& titles) {
    library_table_.reset();
    if (std::exchange(titles_, titles) != titles)
      out_ << "\n" << titles << "\n" << std::string(titles.size(), '-') << "\n";
  }

  static constexpr const char* kRed = "\033[31m";
  static constexpr const char* kYellow = "\033[33m";

  /// Prints `line` with `text` after it, or under it where it does not fit.
  void finish_line(std::string line, const std::string& text, std::string_view color, const char* gap = "  ") {
    const bool colored = style_.color && !color.empty();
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
  ConsoleStyle style_;
  std::size_t longest_name_ = 0;
  std::string titles_;
  std::string last_row_;
  std::string last_notes_;
  std::optional<LibraryTable> library_table_;
  std::map<std::string, std::set<std::string>> skipped_;  // The names, by reason.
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

std::unique_ptr<Writer> console_writer(std::ostream& out, ConsoleStyle style) {
  return std::make_unique<ConsoleWriter>(out, style);
}

}  // namespace warpmark
