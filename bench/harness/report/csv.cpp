#include <array>
#include <charconv>
#include <iomanip>
#include <set>
#include <string_view>

#include "bench/harness/report/writers.hpp"

namespace warpmark {
namespace {

/// Quoted, and never a formula to a spreadsheet.
std::string cell(const std::string& text) {
  if (text.empty()) return text;
  const bool formula = std::string_view("=+-@\t\r").find(text[0]) != std::string_view::npos;
  return concat(std::quoted(formula ? "'" + text : text, '"', '"'));
}

/// The shortest text that reads back as the same number.
std::string number_cell(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

std::string counter_cell(const ResultRow& row, const std::string& name) {
  const auto found = row.run.counters.find(name);
  return found == row.run.counters.end() ? "" : number_cell(found->second);
}

/// `iterations,real_time,cpu_time,time_unit`. As in the library's files, a fitted curve stands in place of the unit.
std::string time_cells(const ResultRow& row) {
  if (!row.has_time()) return ",,,";
  const std::string times = concat(",", number_cell(row.real_time()), ",", number_cell(row.cpu_time()), ",");
  if (row.is_fit()) return times + library_fields(row.run).value("big_o", "");
  return concat(row.run.iterations, times, benchmark::GetTimeUnitString(row.run.time_unit));
}

class CsvWriter final : public Writer {
 public:
  explicit CsvWriter(std::ostream& out) : out_(out) {}

  void row(const ResultRow& row) override {
    rows_.push_back(row);
    for (const auto& [name, counter] : row.run.counters) counters_.insert(name);
  }

  void finish(const RunContext& /*context*/) override {
    counters_.erase("bytes_per_second");
    counters_.erase("items_per_second");
    out_ << "name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,error_occurred,"
            "error_message,skip_message,warning";
    for (const std::string& name : counters_) out_ << ',' << cell(name);
    out_ << ",depends_on\n";  // Last, so that the columns of release 1.0.0 keep their places.
    for (const ResultRow& row : rows_) write(row);
  }

 private:
  void write(const ResultRow& row) {
    const auto message_if = [&](Status status) { return row.status == status ? cell(row.message) : ""; };
    out_ << cell(row.run.benchmark_name()) << ',' << time_cells(row) << ',' << counter_cell(row, "bytes_per_second")
         << ',' << counter_cell(row, "items_per_second") << ',' << cell(row.run.report_label) << ','
         << (row.status == Status::kFailed ? "true" : "") << ',' << message_if(Status::kFailed) << ','
         << message_if(Status::kSkipped) << ',' << cell(row.warning);
    for (const std::string& name : counters_) out_ << ',' << counter_cell(row, name);
    out_ << ',' << row.depends_on << '\n';
  }

  std::ostream& out_;
  std::vector<ResultRow> rows_;
  std::set<std::string> counters_;
};

}  // namespace

std::unique_ptr<Writer> csv_writer(std::ostream& out) { return std::make_unique<CsvWriter>(out); }

}  // namespace warpmark
