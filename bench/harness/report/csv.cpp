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

std::string counter_cell(const ResultRow& row, const std::string& name) {
  const auto found = row.counters.find(name);
  return found == row.counters.end() ? "" : exact_text(found->second);
}

class CsvWriter final : public Writer {
 public:
  explicit CsvWriter(std::ostream& out) : out_(out) {}

  void finish(const RunContext& /*context*/, const std::vector<ResultRow>& rows) override {
    std::set<std::string> counters;
    for (const ResultRow& row : rows) {
      for (const auto& [name, value] : row.counters) counters.insert(name);
    }
    counters.erase("bytes_per_second");
    counters.erase("items_per_second");

    out_ << "name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,error_occurred,"
            "error_message,skip_message,warning";
    for (const std::string& name : counters) out_ << ',' << cell(name);
    out_ << '\n';
    for (const ResultRow& row : rows) write(row, counters);
  }

 private:
  void write(const ResultRow& row, const std::set<std::string>& counters) {
    out_ << cell(row.name) << ',';
    if (row.has_time()) {
      out_ << row.iterations << ',' << exact_text(row.real_time) << ',' << exact_text(row.cpu_time) << ','
           << row.time_unit;
    } else {
      out_ << ",,,";
    }
    out_ << ',' << counter_cell(row, "bytes_per_second") << ',' << counter_cell(row, "items_per_second") << ','
         << cell(row.label) << ',' << (row.error ? "true" : "") << ',' << cell(row.error.value_or("")) << ','
         << cell(row.skip.value_or("")) << ',' << cell(row.warning);
    for (const std::string& name : counters) out_ << ',' << counter_cell(row, name);
    out_ << '\n';
  }

  std::ostream& out_;
};

}  // namespace

std::unique_ptr<Writer> csv_writer(std::ostream& out) { return std::make_unique<CsvWriter>(out); }

}  // namespace warpmark
