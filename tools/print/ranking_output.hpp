#pragma once

#include "tools/judge/ranking.hpp"
#include "tools/print/document.hpp"

namespace warpmark::tools {

/// With `best`, one table of the rows that are first in their jobs.
Document to_document(const Ranking& ranking, bool best);

}  // namespace warpmark::tools
