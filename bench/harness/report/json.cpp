#include <algorithm>
#include <cmath>
#include <iomanip>

#include "bench/harness/measure/ceilings.hpp"
#include "bench/harness/report/writers.hpp"

namespace warpmark {
namespace {

using Items = std::vector<std::string>;

/// The length of the well-formed UTF-8 character at the start of `text`, or 0.
std::size_t character_length(std::string_view text) {
  const auto byte = [&](std::size_t n) { return n < text.size() ? static_cast<unsigned char>(text[n]) : 0; };
  const int lead = byte(0);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const std::size_t length = 2 + static_cast<std::size_t>(lead >= 0xE0) + static_cast<std::size_t>(lead >= 0xF0);
  for (std::size_t n = 1; n < length; ++n) {
    if (byte(n) < 0x80 || byte(n) > 0xBF) return 0;
  }
  const bool overlong = (lead == 0xE0 && byte(1) < 0xA0) || (lead == 0xF0 && byte(1) < 0x90);
  const bool no_character = (lead == 0xED && byte(1) > 0x9F) || (lead == 0xF4 && byte(1) > 0x8F);
  return overlong || no_character ? 0 : length;
}

std::string json(const std::string& text) {
  std::string out = "\"";
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t length = character_length(rest);
    if (length == 0) {
      out += "\\ufffd";
    } else if (static_cast<unsigned char>(rest[0]) < ' ') {
      out += concat("\\u", std::hex, std::setw(4), std::setfill('0'), int{rest[0]});
    } else {
      if (rest[0] == '"' || rest[0] == '\\') out += '\\';
      out += rest.substr(0, length);
    }
    rest.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return out + '"';
}

std::string json(bool value) { return value ? "true" : "false"; }
std::string json(std::int64_t value) { return std::to_string(value); }
std::string json(double value) { return std::isfinite(value) ? exact_text(value) : "null"; }

/// One item to a line, indented one step further than the brackets.
std::string block(char open, const Items& items, char close) {
  std::string out(1, open);
  for (const std::string& item : items) {
    out += &item == items.data() ? "\n  " : ",\n  ";
    for (const char c : item) out += c == '\n' ? std::string_view("\n  ") : std::string_view(&c, 1);
  }
  return out + (items.empty() ? "" : "\n") + close;
}

template <typename Values, typename ToJson>
std::string array(const Values& values, const ToJson& to_json) {
  Items items;
  for (const auto& value : values) items.push_back(to_json(value));
  return block('[', items, ']');
}

template <typename Values>
std::string array(const Values& values) {
  return array(values, [](const auto& value) { return json(value); });
}

/// `nested` holds members whose values are JSON already.
std::string object(const Fields& fields, const std::vector<std::pair<std::string, std::string>>& nested = {}) {
  Items items;
  for (const auto& [key, value] : fields) {
    items.push_back(json(key) + ": " + std::visit([](const auto& scalar) { return json(scalar); }, value));
  }
  for (const auto& [key, value] : nested) items.push_back(json(key) + ": " + value);
  return block('{', items, '}');
}

std::string claim_json(const Claim& claim) {
  Fields fields{{"taught", claim.taught}, {"row", claim.row + kTimeSuffix}};
  if (!claim.over.empty()) fields.emplace_back("over", claim.over + kTimeSuffix);
  fields.insert(fields.end(), {{"metric", claim.metric}, {"low", claim.low}, {"high", claim.high}});
  return object(fields);
}

std::string family_json(const About& family) {
  return object({{"name", family.name},
                 {"group", family.group},
                 {"headline", family.headline},
                 {"explanation", family.explanation}},
                {{"tuning_axes", array(family.tuning_axes)}, {"claims", array(family.claims, claim_json)}});
}

std::string cache_json(const CpuCache& cache) {
  return object({{"type", cache.type}, {"level", cache.level}, {"size", cache.bytes}, {"num_sharing", cache.sharing}});
}

std::string context_json(const RunContext& context) {
  Fields ceilings;
  for (const auto& [bound, rate] : context.ceilings) ceilings.emplace_back(name_of(bound).key, rate);
  return object(context.fields, {{"caches", array(context.caches, cache_json)},
                                 {"load_avg", array(context.load_average)},
                                 {"ceilings", object(ceilings)},
                                 {"families", array(context.families, family_json)}});
}

std::string row_json(const ResultRow& row) {
  Fields fields{{"name", row.name},
                {"family_index", row.family_index},
                {"per_family_instance_index", row.instance_index},
                {"run_name", row.run_name},
                {"run_type", std::string(row.aggregate.empty() ? "iteration" : "aggregate")},
                {"repetitions", row.repetitions},
                {"threads", std::int64_t{1}}};
  const auto add = [&](const Fields& more) { fields.insert(fields.end(), more.begin(), more.end()); };
  if (row.aggregate.empty()) {
    add({{"repetition_index", row.repetition_index}});
  } else {
    add({{"aggregate_name", row.aggregate}, {"aggregate_unit", std::string(row.is_fraction ? "percentage" : "time")}});
  }
  if (row.error) add({{"error_occurred", true}, {"error_message", *row.error}});
  if (row.skip) add({{"skipped", true}, {"skip_message", *row.skip}});
  // As in the library's files, a row without a time has these fields too, as zeros: its scripts expect them.
  add({{"iterations", row.iterations},
       {"real_time", row.real_time},
       {"cpu_time", row.cpu_time},
       {"time_unit", row.time_unit}});
  for (const auto& [name, value] : row.counters) fields.emplace_back(name, value);
  for (const auto& [key, text] : {std::pair{"label", &row.label}, std::pair{"clock", &row.clock},
                                  std::pair{"bound", &row.bound}, std::pair{"warning", &row.warning}}) {
    if (!text->empty()) fields.emplace_back(key, *text);
  }
  return object(fields);
}

class JsonWriter final : public Writer {
 public:
  explicit JsonWriter(std::ostream& out) : out_(out) {}

  void finish(const RunContext& context, const std::vector<ResultRow>& rows) override {
    out_ << object({}, {{"context", context_json(context)}, {"benchmarks", array(rows, row_json)}}) << '\n';
  }

 private:
  std::ostream& out_;
};

}  // namespace

std::unique_ptr<Writer> json_writer(std::ostream& out) { return std::make_unique<JsonWriter>(out); }

}  // namespace warpmark
