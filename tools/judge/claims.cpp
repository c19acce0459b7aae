#include "tools/judge/claims.hpp"

#include <array>
#include <cmath>
#include <unordered_map>

namespace warpmark::tools {

const char* name_of(Standing standing) {
  constexpr std::array kNames{"holds", "weaker than taught", "does not hold", "not measured"};
  return kNames[static_cast<std::size_t>(standing)];
}

Standing standing_of(const Claim& claim, double value) {
  constexpr double kAnEffect = 1.02;
  const bool above = claim.high && value > *claim.high;
  if (value >= claim.low && !above) return Standing::kHolds;
  const bool same_direction = above ? value < 1 / kAnEffect : value > kAnEffect;
  return !claim.over.empty() && same_direction ? Standing::kWeaker : Standing::kDoesNotHold;
}

std::vector<JudgedClaim> judge_claims(const Run& run) {
  std::unordered_map<std::string_view, const Benchmark*> rows;
  for (const Benchmark& benchmark : run.benchmarks) rows[benchmark.name] = &benchmark;
  const auto figure = [&](const std::string& name, const std::string& metric) {
    const auto found = rows.find(name);
    return found == rows.end() ? std::nullopt : found->second->centre(metric);
  };

  std::vector<JudgedClaim> judged;
  for (const Family& family : run.families) {
    for (const Claim& claim : family.claims) {
      const auto value = figure(claim.row, claim.metric);
      const auto divisor = claim.over.empty() ? 1.0 : figure(claim.over, claim.metric);
      if (value && divisor && std::isfinite(*value / *divisor)) {
        judged.push_back({family.name, claim, *value / *divisor, standing_of(claim, *value / *divisor)});
      } else {
        judged.push_back({family.name, claim, std::nullopt, Standing::kNotMeasured});
      }
    }
  }
  return judged;
}

}  // namespace warpmark::tools
