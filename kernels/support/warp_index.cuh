#pragma once

#include <warpmark/units.hpp>

namespace warpmark {

/// In a one-dimensional block. The shuffle shows the compiler that it is the same for all lanes, so that it needs no
/// register in each.
__device__ inline int warp_index() { return __shfl_sync(kAllLanes, threadIdx.x / kWarpSize, 0); }

}  // namespace warpmark
