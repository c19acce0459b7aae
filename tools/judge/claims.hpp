#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/model/run.hpp"

namespace warpmark::tools {

enum class Standing { kHolds, kWeaker, kDoesNotHold, kNotMeasured };
const char* name_of(Standing standing);

struct JudgedClaim {
  std::string family;
  Claim claim;
  std::optional<double> value;
  Standing standing = Standing::kNotMeasured;
};

/// A ratio that misses its range, but is at least 2% from 1 on the side of that range, is weaker than taught.
Standing standing_of(const Claim& claim, double value);

std::vector<JudgedClaim> judge_claims(const Run& run);

}  // namespace warpmark::tools
