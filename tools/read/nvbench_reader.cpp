#include "tools/read/nvbench_reader.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <map>

#include "tools/read/collector.hpp"
#include "tools/read/json_reader.hpp"

namespace warpmark::tools {
namespace {

using Json = nlohmann::json;

struct Meaning {
  const char* field;
  double factor = 1;
};

/// By a summary's tag.
const std::map<std::string, Meaning>& meanings() {
  constexpr double kDeviationToNoisePct = 135;  // `noise_pct` is an interquartile range: 1.35 deviations.
  static const std::map<std::string, Meaning> all{
      {"nv/cold/time/gpu/mean", {"real_time"}},
      {"nv/cold/time/cpu/mean", {"cpu_time"}},
      {"nv/cold/time/gpu/stdev/relative", {"noise_pct", kDeviationToNoisePct}},
      {"nv/cold/sample_size", {"samples"}},
      {"nv/cold/bw/global/bytes_per_second", {"bytes_per_second"}},
      {"nv/cold/bw/item_rate", {"items_per_second"}},
      {"nv/cpu_only/time/cpu/mean", {"real_time"}},
      {"nv/cpu_only/time/cpu/stdev/relative", {"noise_pct", kDeviationToNoisePct}},
      {"nv/cpu_only/sample_size", {"samples"}}};
  return all;
}

/// It writes most numbers as text.
std::string text_of(const Json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

/// It writes null for an empty list.
Json list_in(const Json& object, const char* key) { return object.value(key, Json()); }

FileRow row_of(const std::string& benchmark, const Json& state, bool several_devices) {
  FileRow row;
  row.name = benchmark;
  row.run_type = "iteration";
  row.time_unit = "s";
  row.depends_on = "host";
  for (const Json& axis : list_in(state, "axis_values"))
    row.name += fmt::format("/{}:{}", text_of(axis.at("name")), text_of(axis.at("value")));
  if (several_devices) row.name += "/device:" + text_of(state.at("device"));
  if (state.value("is_skipped", false)) {
    row.status = Status::kSkipped;
    row.message = state.value("skip_reason", "");
  }
  for (const Json& summary : list_in(state, "summaries")) {
    const auto meaning = meanings().find(summary.at("tag").get<std::string>());
    if (meaning == meanings().end()) continue;
    if (meaning->first == "nv/cold/time/gpu/mean") row.depends_on = "device";
    const std::string text = text_of(summary.at("data").at(0).at("value"));
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (!text.empty() && *end == '\0') row.numbers.emplace_back(meaning->second.field, meaning->second.factor * value);
  }
  return row;
}

}  // namespace

Run read_nvbench(const std::string& text, const std::string& source) {
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, const Json& /*parsed*/) {
    if (depth > kDeepestNesting) throw InputError(fmt::format("nested deeper than the limit of {}", kDeepestNesting));
    return true;
  };
  try {
    const Json document = Json::parse(text, limit_depth);
    Run run{.source = source};
    const Json devices = list_in(document, "devices");
    if (!devices.empty()) run.context["gpu_name"] = text_of(devices.at(0).at("name"));
    Collector rows;
    for (const Json& benchmark : document.at("benchmarks")) {
      for (const Json& state : list_in(benchmark, "states"))
        rows.add(row_of(text_of(benchmark.at("name")), state, list_in(benchmark, "devices").size() > 1));
    }
    run.benchmarks = rows.finish();
    return run;
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{}: this is nvbench's JSON, but damaged or from before its format 1: {:.200}", source,
                                 error.what()));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", source, error.what()));
  }
}

}  // namespace warpmark::tools
