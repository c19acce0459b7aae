#pragma once

#include <ostream>

namespace warpmark {

/// `--device_info`: every card, its limits and its peers. Only the current card's ceilings are measured, since the
/// others may belong to someone else.
void print_device_info(std::ostream& out);

}  // namespace warpmark
