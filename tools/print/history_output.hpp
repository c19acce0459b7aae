#pragma once

#include "tools/judge/trends.hpp"
#include "tools/print/document.hpp"

namespace warpmark::tools {

Document to_document(const std::vector<Trend>& trends, const Metric& metric, double threshold);

/// The commit, shortened if it is a hash; or the date, for a run without one.
std::string when(const Run& run);

}  // namespace warpmark::tools
