#include <fmt/core.h>

#include "results/formats.hpp"

namespace warpmark {
namespace {

template <typename Value>
std::optional<Value> unless_null(const nlohmann::json& json, const char* key) {
  const nlohmann::json value = json.value(key, nlohmann::json());
  return value.is_null() ? std::nullopt : std::optional(value.get<Value>());
}

StatedFamily family_of(const nlohmann::json& json) {
  StatedFamily family{json.at("name"),
                      json.value("group", ""),
                      json.value("explanation", ""),
                      json.value("headline", false),
                      json.value("tuning_axes", std::vector<std::string>()),
                      {},
                      json.value("order", 0),
                      json.value("counter", ""),
                      json.value("file", "")};
  for (const nlohmann::json& claim : json.value("claims", nlohmann::json::array())) {
    family.claims.push_back({claim.at("taught"), claim.at("row"), claim.value("over", ""),
                             claim.value("metric", "real_time"), claim.value("low", 0.0),
                             unless_null<double>(claim, "high"), claim.value("era", ""),
                             unless_null<bool>(claim, "range_is_taught"), claim.value("cards", ""),
                             claim.value("judges_host", false), claim.value("source", "")});
  }
  for (const nlohmann::json& excerpt : json.value("excerpts", nlohmann::json::array()))
    family.excerpts.push_back({excerpt.at("title"), excerpt.at("code")});
  return family;
}

Json json_of(const StatedClaim& claim) {
  Json json{{"taught", claim.taught}, {"row", claim.row}};
  if (!claim.over.empty()) json["over"] = claim.over;
  json.update({{"metric", claim.metric},
               {"low", claim.low},
               {"high", claim.high ? Json(*claim.high) : Json()},
               {"range_is_taught", claim.range_is_taught.value_or(false)}});
  if (!claim.source.empty()) json["source"] = claim.source;
  if (!claim.era.empty()) json["era"] = claim.era;
  if (!claim.cards.empty()) json["cards"] = claim.cards;
  if (claim.judges_host) json["judges_host"] = true;
  return json;
}

}  // namespace

void take_context(const nlohmann::json& context, Run& run) {
  for (const auto& [key, value] : context.items()) {
    if (value.is_primitive()) run.context[key] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  for (const char* format : {"warpmark_format", "warpmark_history"}) {
    if (std::atof(run.about(format).c_str()) <= kResultsFormat) continue;
    throw NewerFormat(
        fmt::format("{}: written in format {:.20} by a newer Warpmark, and this one reads up to {}: update it",
                    run.source, run.about(format), kResultsFormat));
  }
  if (!context.contains("warpmark_format")) return;
  if (run.about("interrupted") == "true")
    run.warnings.push_back(run.source + ": the run was interrupted, so rows may be missing");
  try {
    run.ceilings = context.value("ceilings", run.ceilings);
    for (const nlohmann::json& family : context.value("families", nlohmann::json::array()))
      run.families.push_back(family_of(family));
    if (const auto cards = context.find("health"); cards != context.end() && cards->is_array()) {
      for (const nlohmann::json& card : *cards) run.health.push_back(health_of(card));
    }
  } catch (const nlohmann::json::exception& error) {
    throw InputError(fmt::format("the context is damaged: {}", error.what()));
  }
}

Json json_of(const StatedFamily& family) {
  Json json{{"name", family.name},
            {"group", family.group},
            {"headline", family.headline},
            {"explanation", family.explanation},
            {"tuning_axes", family.tuning_axes},
            {"claims", Json::array()},
            {"order", family.order},
            {"counter", family.counter},
            {"file", family.file},
            {"excerpts", Json::array()}};
  for (const StatedClaim& claim : family.claims) json["claims"].push_back(json_of(claim));
  for (const auto& [title, code] : family.excerpts) json["excerpts"].push_back({{"title", title}, {"code", code}});
  return json;
}

Json json_of(const Name& parts) {
  Json json{
      {"family", parts.family}, {"element_type", parts.type}, {"variant", parts.variant}, {"axes", Json::object()}};
  for (const auto& [name, value] : parts.axes) json["axes"][name] = value;
  return json;
}

Report report_of(const Json& fields) {
  Report report;
  for (const auto& [key, value] : fields.items()) {
    if (value.is_string()) report.take_text(key, value);
    if (value.is_boolean()) report.take_switch(key, value);
    if (value.is_number() || value.is_null())
      report.numbers.emplace_back(key, value.is_null() ? std::nan("") : value.get<double>());
    if (key != "axes" || !value.is_object()) continue;
    for (const auto& [name, text] : value.items()) report.parts.axes.push_back({name, text});
  }
  return report;
}

std::string json_file(const Json& context, const std::vector<Json>& reports) {
  return Json{{"context", context}, {"benchmarks", reports}}.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace warpmark
