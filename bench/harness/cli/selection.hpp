// Which rows a run has. The library does the filtering and the listing.
#pragma once

#include <string>
#include <vector>

namespace warpmark {

struct Selection {
  std::string filter;
  std::vector<std::string> names;  ///< In the order in which they run, unless they are interleaved.
};

/// `filter` is the user's, in which `$` may stand before the `/manual_time` that tables hide.
/// Throws `UsageError` if it selects nothing.
Selection select_rows(const std::string& filter);

/// A filter for just these rows.
std::string filter_for(const std::vector<std::string>& names);

}  // namespace warpmark
