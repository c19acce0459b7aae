#include "bench/harness/report/family_fields.hpp"

namespace warpmark {
namespace {

Json claim_json(const StatedClaim& claim) {
  Json json{{"taught", claim.taught}, {"row", claim.row + library::kTimeSuffix}};
  if (!claim.over.empty()) json["over"] = claim.over + library::kTimeSuffix;
  json.update({{"metric", claim.metric},
               {"low", claim.low},
               {"high", claim.high ? Json(*claim.high) : Json()},
               {"range_is_taught", claim.range_is_taught.value()}});
  if (!claim.era.empty()) json["era"] = claim.era;
  if (!claim.cards.empty()) json["cards"] = claim.cards;
  if (claim.judges_host) json["judges_host"] = true;
  return json;
}

}  // namespace

std::string name_of(Claim::Cards cards) {
  if (cards == Claim::Cards::kAll) return "";
  return cards == Claim::Cards::kConsumer ? "consumer" : "data_centre";
}

StatedClaim stated(const Claim& claim) {
  const auto high = std::isfinite(claim.high) ? std::optional(claim.high) : std::nullopt;
  return {claim.taught,
          claim.row,
          claim.over,
          claim.metric,
          claim.low,
          high,
          claim.era,
          claim.range_is_taught,
          name_of(claim.cards),
          claim.judges_host};
}

Json family_json(const About& family) {
  Json json{{"name", family.name},
            {"group", family.group},
            {"headline", family.headline},
            {"explanation", family.explanation},
            {"tuning_axes", family.tuning_axes},
            {"claims", Json::array()},
            {"order", family.order},
            {"counter", family.counter},
            {"file", family.code.file},
            {"excerpts", Json::array()}};
  for (const Claim& claim : family.claims) json["claims"].push_back(claim_json(stated(claim)));
  for (const auto& [title, code] : family.code.excerpts) json["excerpts"].push_back({{"title", title}, {"code", code}});
  return json;
}

}  // namespace warpmark
