#pragma once

#include <string>
#include <vector>

#include "tools/report/charts.hpp"

namespace warpmark::tools {

/// One page that needs no script and no other file. The first run gives the headline, the ceilings and the claims.
/// There must be from 1 to `kMostSeries` runs.
std::string report_page(const std::vector<Run>& runs, const std::vector<Trend>& trends);

/// The headline chart alone. Throws `InputError` if no row has a time.
std::string headline_picture(const std::vector<Run>& runs);

}  // namespace warpmark::tools
