#pragma once

#include <cstddef>
#include <functional>

namespace warpmark {

/// Calls `work(n)` for each n below `count`, on all of the host's cores: for references that one would take seconds
/// for.
void on_all_cores(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace warpmark
