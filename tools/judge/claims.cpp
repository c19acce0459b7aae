#include "tools/judge/claims.hpp"

#include <unordered_map>

#include "tools/judge/machine.hpp"
#include "tools/judge/noise_floor.hpp"

namespace warpmark::tools {

std::vector<JudgedClaim> judge_claims(const Run& run, const Pattern& filter) {
  std::unordered_map<std::string_view, const Benchmark*> rows;
  for (const Benchmark& benchmark : run.benchmarks) rows[benchmark.name] = &benchmark;
  const auto figures_of = [&](const std::string& name) -> std::optional<RowFigures> {
    const auto found = rows.find(name);
    if (found == rows.end()) return std::nullopt;
    RowFigures figures{dependence_of(*found->second), {}};
    for (const auto& [metric, series] : found->second->metrics) {
      if (const auto value = found->second->centre(metric)) figures.metrics[metric] = *value;
    }
    return figures;
  };

  const Site site{run.about("gpu_class"), is_virtual(run)};
  std::vector<JudgedClaim> judged;
  for (const Family& family : run.families) {
    for (const Claim& claim : family.claims) {
      if (filter.matches(claim.row) || (!claim.over.empty() && filter.matches(claim.over)))
        judged.push_back({judge_claim(claim, figures_of, site), family.name, claim});
    }
  }
  return judged;
}

}  // namespace warpmark::tools
