// A row on the card has two times: `real_time`, between its events, and `kernel_time`. Rows are set against each other
// by the second if all of them have it, and else by the first. A row on the host's clock has only one time to go by.
#pragma once

#include <vector>

#include "results/run.hpp"

namespace warpmark {

/// Leaves the row as if it had never been traced: its rates are then over `real_time` too.
void drop_kernel_time(Row& row);

/// Drops the kernel times unless every row that was timed by events has one. Returns whether any was dropped.
bool keep_to_one_clock(const std::vector<Row*>& rows);

/// Drops them from each name that one of these runs has measured without one.
/// Returns how many names lost a kernel time.
std::size_t keep_namesakes_to_one_clock(const std::vector<Run*>& runs);

/// It was measured, and has no kernel time.
bool is_untraced(const Row* row);

/// What to tell the reader when so many names did.
std::string note_on_dropped_kernel_times(std::size_t names);

/// `kernel_or_real_time`, or `real_time` if one of the two was timed by events alone.
const char* clock_for(const Row& one, const Row& other);

/// The time of `row` divided by that of `over`, by that clock. Both must be measured.
double time_ratio(const Row& row, const Row& over);

}  // namespace warpmark
