// Drawing charts. Names are set as HTML beside the SVG, so that they wrap at any width and never collide.
#pragma once

#include <string>

#include "tools/report/charts.hpp"

namespace warpmark::tools {

/// The style that the figures need, for light and dark.
extern const char* const kChartStyle;

/// A `<figure>`.
std::string figure_html(const Chart& chart);

/// A bar chart's first curve as a picture that stands alone.
std::string bars_picture(const Chart& chart);

}  // namespace warpmark::tools
