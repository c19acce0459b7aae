// What a family says about itself, as the outputs have it.
#pragma once

#include "bench/harness/report/results.hpp"
#include "common/claims.hpp"

namespace warpmark {

/// The context's `gpu_class`. Empty for all cards.
std::string name_of(Claim::Cards cards);

StatedClaim stated(const Claim& claim);
Json family_json(const About& family);

}  // namespace warpmark
