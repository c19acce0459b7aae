#include <algorithm>
#include <cmath>
#include <iomanip>
#include <limits>
#include <optional>
#include <set>
#include <string_view>

#include "bench/harness/measure/ceilings.hpp"
#include "bench/harness/report/lesson.hpp"
#include "bench/harness/report/row_table.hpp"
#include "bench/harness/report/writers.hpp"

namespace warpmark {
namespace {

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
  ConsoleWriter(std::ostream& out, ConsoleStyle style, const std::vector<const RowSpec*>& rows, const Options& options)
      : out_(out),
        screen_(out, style),
        plan_(plan_tables(rows, options.repetitions > 1)),
        interleaved_(options.interleaved) {}

  void start(const RunContext& context) override {
    longest_name_ = context.name_width;
    const auto text = [&](const char* key) {
      const Json value = context.fields.value(key, Json(""));
      return value.is_string() ? value.get<std::string>() : value.dump();
    };
    site_ = {text("gpu_class"), text("virtual_machine") == "true"};
    if (context.fields.contains("gpu_compute_capability")) {
      screen_.line(concat("GPU: ", text("gpu_name"), ", compute capability ", text("gpu_compute_capability"),
                          ", driver ", text("gpu_driver")));
    }
    screen_.line(concat("CPU: ", text("cpu_model"), ", ", text("num_cpus"), " threads"));
    screen_.line(concat("Build: ", text("build_type"), ", CUDA ", text("cuda_toolkit"), ", commit ", text("commit")));
  }

  void row(const ResultRow& row) override {
    if (row.status == Status::kSkipped) {
      skipped_[row.message].insert(row.run.run_name.str());
    } else if (interleaved_) {
      held_back_.push_back(row);
    } else {
      write(row);
    }
  }

  void finish(const RunContext& context) override {
    std::ranges::stable_sort(held_back_, {}, [](const ResultRow& row) {
      return std::pair(row.run.family_index, row.run.per_family_instance_index);
    });
    for (const ResultRow& row : held_back_) write(row);
    end_table();
    end_lesson();

    if (!context.ceilings.empty()) {
      screen_.line();
      screen_.line("Measured ceilings, which %bound refers to:");
    }
    for (const auto& [bound, rate] : context.ceilings)
      screen_.line(concat("  ", name_of(bound).title, ": ", ceiling_text(bound, rate)));
    if (!skipped_.empty()) screen_.line();
    for (const auto& [reason, names] : skipped_) {
      const std::string which = names.size() == 1 ? without_time_suffix(*names.begin()) : concat(names.size(), " rows");
      screen_.wrapped("Skipped ", concat(which, ": ", reason, "."), 4, Ink::kYellow);
    }
  }

 private:
  void write(const ResultRow& row) {
    const auto found = plan_.find(row.run.run_name.function_name);
    const PlannedRow* const planned = found == plan_.end() ? nullptr : &found->second;
    const TableShape shape = planned == nullptr ? table_without_family() : planned->table;
    const bool is_librarys = row.is_plain || row.is_fit();
    if (is_librarys || (table_ && table_->shape().index != shape.index)) end_table();
    if (lesson_ && &lesson_->family() != shape.family) end_lesson();
    if (is_librarys) return write_as_library(row);

    library_table_.reset();
    if (!table_) table_.emplace(screen_, shape);
    if (!lesson_ && planned != nullptr) lesson_.emplace(*shape.family);
    table_->add(row, planned != nullptr && row.has_time() ? lesson_->add(*planned, row) : "");
  }

  void write_as_library(const ResultRow& row) {
    if (!library_table_) {
      screen_.line();
      library_table_.emplace(out_, screen_.style(), longest_name_);
    }
    library_table_->ReportRuns({row.run});
    out_.flush();
  }

  /// For jobs that the library's macros have registered.
  [[nodiscard]] TableShape table_without_family() const {
    const std::size_t suffix = std::string_view(library::kTimeSuffix).size();
    return {.index = std::numeric_limits<std::size_t>::max(), .longest_name = std::max(longest_name_, suffix) - suffix};
  }

  void end_table() {
    if (table_) table_->finish();
    table_.reset();
  }

  void end_lesson() {
    if (lesson_) lesson_->print(screen_, site_);
    lesson_.reset();
  }

  std::ostream& out_;
  Screen screen_;
  std::map<std::string, PlannedRow> plan_;
  bool interleaved_;
  Site site_;
  std::size_t longest_name_ = 0;
  std::vector<ResultRow> held_back_;
  std::optional<RowTable> table_;
  std::optional<LibraryTable> library_table_;
  std::optional<Lesson> lesson_;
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

std::unique_ptr<Writer> console_writer(std::ostream& out, ConsoleStyle style, const std::vector<const RowSpec*>& rows,
                                       const Options& options) {
  return std::make_unique<ConsoleWriter>(out, style, rows, options);
}

}  // namespace warpmark
