#pragma once

#include "tools/judge/ranking.hpp"
#include "tools/print/document.hpp"

namespace warpmark::tools {

Document to_document(const Ranking& ranking);

}  // namespace warpmark::tools
