#include "tools/read/csv_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "tools/read/collector.hpp"
#include "tools/read/text_file.hpp"

namespace warpmark::tools {
namespace {

using Fields = std::vector<std::string>;
constexpr std::size_t kMostColumns = 4096;

struct Record {
  Fields fields{1};
  bool ended = false;  ///< By a line end, so that nothing of it can be missing.
};

/// Takes one record off `rest`. A line end or a separator inside quotes belongs to its field.
Record take_record(std::string_view& rest, char separator) {
  Record record;
  bool quoted = false;
  std::size_t at = 0;
  for (; at < rest.size() && !record.ended; ++at) {
    const char c = rest[at];
    std::string& field = record.fields.back();
    if (c == '"' && quoted && rest.substr(at + 1).starts_with('"')) {
      field += rest[at++];
    } else if (c == '"' && (quoted || trimmed(field).empty())) {
      quoted = !quoted;
    } else if (c == separator && !quoted) {
      if (record.fields.size() == kMostColumns)
        throw InputError(fmt::format("more columns than the limit of {}", kMostColumns));
      record.fields.emplace_back();
    } else if (c == '\n' && !quoted) {
      record.ended = true;
    } else {
      field += c;
    }
  }
  rest.remove_prefix(at);
  for (std::string& field : record.fields) field = std::string(trimmed(field));
  return record;
}

std::string lower_case(std::string text) {
  std::transform(text.begin(), text.end(), text.begin(), [](unsigned char c) { return std::tolower(c); });
  return text;
}

bool has(const Fields& fields, const char* name) {
  return std::any_of(fields.begin(), fields.end(), [&](const std::string& field) { return lower_case(field) == name; });
}

/// 0 unless this line is the header.
char separator_of(std::string_view line) {
  constexpr std::size_t kLongestHeader = 1 << 20;
  if (line.size() > kLongestHeader || lower_case(std::string(line)).find("real_time") == std::string::npos) return 0;
  for (const char separator : {',', ';', '\t', '|'}) {
    if (static_cast<std::size_t>(std::count(line.begin(), line.end(), separator)) >= kMostColumns) continue;
    std::string_view rest = line;
    const Fields fields = take_record(rest, separator).fields;
    if (has(fields, "name") && has(fields, "real_time")) return separator;
  }
  return 0;
}

/// Reads the numbers of one file. Its decimal mark is a point or a comma, and the same throughout.
class Numbers {
 public:
  std::optional<double> read(std::string text) {
    const std::size_t mark = text.find_first_of(".,");
    const char own_mark = mark == std::string::npos ? '\0' : text[mark];
    const std::string original = text;
    if (own_mark == ',') text[mark] = '.';
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    if (own_mark == '\0') return value;

    if (mark_ != '\0' && mark_ != own_mark) {
      throw InputError(fmt::format("'{}' and '{}' use different decimal marks; save the file without digit grouping",
                                   example_, original));
    }
    mark_ = own_mark;
    example_ = original;
    proven_ = proven_ || text.size() - mark != 4 || mark > 3 || text[0] == '0';
    return value;
  }

  /// Whether every comma so far could as well be grouping thousands.
  [[nodiscard]] bool ambiguous() const { return mark_ == ',' && !proven_; }
  [[nodiscard]] const std::string& example() const { return example_; }

 private:
  char mark_ = '\0';
  bool proven_ = false;
  std::string example_;
};

bool is_true(const std::string& text) {
  // A spreadsheet writes booleans in its user's language, and the library writes only those that are true.
  const std::string word = lower_case(text);
  return !word.empty() && !word.starts_with("fa") && word != "0";
}

FileRow to_row(const Fields& header, const Fields& fields, Numbers& numbers) {
  FileRow row;
  for (std::size_t n = 0; n < std::min(header.size(), fields.size()); ++n) {
    const std::string column = lower_case(header[n]);
    const std::string& text = fields[n];
    if (text.empty() || column.empty()) continue;
    if (column == "name") {
      row.name = text;
    } else if (column == "time_unit") {
      row.time_unit = text;
    } else if (column == "label" || column == "warning") {
      (column == "label" ? row.label : row.warning) = text;
    } else if (column == "error_occurred") {
      row.status = is_true(text) ? Status::kFailed : row.status;
    } else if (column == "error_message" || column == "skip_message") {
      // Since 1.8 the library writes a skipped row as error_occurred false, with a message.
      row.status = std::max(row.status, Status::kSkipped);
      row.message = text;
    } else if (const auto value = numbers.read(text)) {
      row.numbers.emplace_back(is_time(column) ? column : header[n], *value);
    } else if (is_time(column)) {
      throw InputError(fmt::format("{} is '{:.40}', not a plain number; save the file without digit grouping or units",
                                   column, text));
    }
  }
  return row;
}

}  // namespace

std::optional<std::size_t> find_csv_header(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t start = text.size() - rest.size();
    if (separator_of(take_line(rest)) != 0) return start;
  }
  return std::nullopt;
}

Run read_csv(std::string_view text, std::size_t header, const std::string& source) {
  std::string_view rest = text.substr(header);
  const std::string_view header_line = take_line(rest);
  const char separator = separator_of(header_line);
  std::string_view header_text = header_line;
  const Fields columns = take_record(header_text, separator).fields;
  // The library's own columns, which a row has even when it failed.
  const std::size_t fewest = std::min<std::size_t>(columns.size(), 5);

  Run run{.source = source};
  Collector rows;
  Numbers numbers;
  while (!rest.empty()) {
    const std::size_t start = text.size() - rest.size();
    try {
      const Record record = take_record(rest, separator);
      if (!record.ended && record.fields.size() < columns.size() && !record.fields[0].empty()) {
        run.warnings.push_back(place_of(source, text, start) +
                               ": the file ends inside a row; was the run interrupted? The whole rows are used.");
        run.cut_off = true;
      } else if (record.fields.size() >= fewest && record.fields != columns) {  // Else it is console text.
        const bool surplus = std::any_of(
            record.fields.begin() + static_cast<std::ptrdiff_t>(std::min(columns.size(), record.fields.size())),
            record.fields.end(), [](const std::string& field) { return !field.empty(); });
        if (surplus) throw InputError("the row has more fields than the header; is a decimal comma not quoted?");
        const FileRow row = to_row(columns, record.fields, numbers);
        if (!row.numbers.empty() || row.status != Status::kMeasured) rows.add(row);
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", place_of(source, text, start), error.what()));
    }
  }
  if (numbers.ambiguous()) {
    throw InputError(fmt::format(
        "{}: the comma in '{}' may be a decimal mark or may group thousands; save the file with decimal points", source,
        numbers.example()));
  }
  run.benchmarks = rows.finish();
  return run;
}

}  // namespace warpmark::tools
