// Making any text safe for where it is going. It always stays text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace warpmark::tools {

/// Control and direction characters become spaces, so that a name cannot move the cursor, break a line or reverse it.
std::string plain(std::string_view text);

/// The same for a whole line, which a CI runner must not take for a command of its own.
std::string log_line(std::string_view text);

/// For the inside of an element or a quoted attribute, in XML or HTML.
std::string xml(std::string_view text);

/// For a line or a table cell of Markdown.
std::string markdown(std::string_view text);

/// A cell of CSV, which is never a formula to a spreadsheet.
std::string csv(std::string_view text);

/// The characters in UTF-8 text.
std::size_t width_of(std::string_view text);

/// At most `width` characters, with the middle left out if need be.
std::string shortened(std::string_view text, std::size_t width);

}  // namespace warpmark::tools
