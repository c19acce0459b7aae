#pragma once

#include <string>
#include <vector>

#include "tools/model/pattern.hpp"
#include "tools/model/run.hpp"

namespace warpmark::tools {

struct JudgedClaim : Judgement {
  std::string family;
  Claim claim;
};

/// Those with a row that the filter matches.
std::vector<JudgedClaim> judge_claims(const Run& run, const Pattern& filter = Pattern());

}  // namespace warpmark::tools
