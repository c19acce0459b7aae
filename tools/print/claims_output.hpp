#pragma once

#include "tools/judge/claims.hpp"
#include "tools/print/document.hpp"

namespace warpmark::tools {

Document to_document(const std::vector<JudgedClaim>& claims);

/// As in `9.32×` or `687 cycles`. Empty if it was not measured.
std::string measured_text(const JudgedClaim& judged);

/// As in `12× or more`.
std::string taught_text(const Claim& claim);

}  // namespace warpmark::tools
