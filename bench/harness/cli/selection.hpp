// Which rows a run has. The library does the filtering and the listing.
#pragma once

#include <string>
#include <vector>

#include <warpmark/family.hpp>

namespace warpmark {

struct Selection {
  std::string filter;
  std::vector<std::string> names;  ///< In the order in which they run, unless they are interleaved.
};

/// `filter` is the user's, in which `$` may stand before the `/manual_time` that tables hide.
/// Throws `UsageError` if it selects nothing.
Selection select_rows(const std::string& filter);

/// Throws `UsageError` for an axis of `--axis` that no selected row has.
void require_axes(const detail::AxisTexts& given, const std::vector<detail::RowSpec>& rows, const Selection& selection);

/// A filter for just these rows.
std::string filter_for(const std::vector<std::string>& names);

}  // namespace warpmark
