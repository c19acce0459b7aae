#include "tools/print/claims_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "tools/judge/names.hpp"
#include "tools/print/numbers.hpp"

namespace warpmark::tools {
namespace {

std::string figure_text(const Claim& claim, double value) {
  if (!claim.over.empty()) return number_text(value) + "×";
  const std::string text = metric_text(claim.metric, value);
  return text == number_text(value) ? text + " " + claim.metric : text;
}

std::string source_of(const Claim& claim) {
  const std::string over = without_time_suffix(claim.over);
  return fmt::format("{} of {}{}", claim.metric, without_time_suffix(claim.row), over.empty() ? "" : " over " + over);
}

}  // namespace

std::string measured_text(const JudgedClaim& judged) {
  return judged.value ? figure_text(judged.claim, *judged.value) : "";
}

std::string taught_text(const Claim& claim) {
  if (!claim.high) return figure_text(claim, claim.low) + " or more";
  return (claim.low == 0 ? "up" : figure_text(claim, claim.low)) + " to " + figure_text(claim, *claim.high);
}

Document to_document(const std::vector<JudgedClaim>& claims) {
  using Result = TestCase::Result;
  constexpr std::array kTones{Tone::kGood, Tone::kDoubtful, Tone::kBad, Tone::kPlain};
  constexpr std::array kResults{Result::kPassed, Result::kFailed, Result::kFailed, Result::kSkipped};
  Document document{.command = "claims"};
  Table table{"", {{"Family"}, {"Verdict"}, {"Measured", true}, {"Implied"}, {"Taught"}}};
  Json rows = Json::array();
  std::map<Standing, std::size_t> counts;
  for (const JudgedClaim& judged : claims) {
    const Claim& claim = judged.claim;
    const auto standing = static_cast<std::size_t>(judged.standing);
    ++counts[judged.standing];
    table.lines.push_back(
        {{judged.family, name_of(judged.standing), measured_text(judged), taught_text(claim), claim.taught},
         kTones[standing],
         source_of(claim)});
    document.cases.push_back(
        {judged.family + ": " + claim.taught, kResults[standing],
         fmt::format("{}: {}, against {}", name_of(judged.standing), measured_text(judged), taught_text(claim))});
    rows.push_back({{"family", judged.family},
                    {"taught", claim.taught},
                    {"verdict", name_of(judged.standing)},
                    {"value", or_null(judged.value)},
                    {"low", claim.low},
                    {"high", or_null(claim.high)},
                    {"metric", claim.metric},
                    {"row", claim.row},
                    {"over", claim.over}});
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [standing, count] : counts) parts.push_back(fmt::format("{}: {}", name_of(standing), count));
  document.tables = {std::move(table)};
  document.closing = fmt::format("{} ({}).", counted(claims.size(), "claim"), fmt::join(parts, "; "));
  document.json = {{"rows", std::move(rows)}};
  return document;
}

}  // namespace warpmark::tools
