#pragma once

#include <cuda_runtime_api.h>

#include <warpmark/span.hpp>

namespace warpmark::divergence {

inline constexpr int kMostPaths = 32;
inline constexpr int kSteps = 1024;  // Along each path.

enum class Split { kByLane, kByWarp };

struct Paths {
  int count;
  Split split;

  [[nodiscard]] WARPMARK_HOST_DEVICE int of(std::size_t thread) const {
    return static_cast<int>(split == Split::kByLane ? thread : thread / kWarpSize) % count;
  }
};

enum class Branch {
  kLong,   ///< Each path is a loop of its own. Path p adds p + 1 at every step.
  kTable,  ///< The same result from one loop, which looks up what to add.
  kShort,  ///< Two paths of one instruction each, which trade places at every step. They add 1 and 2.
};

/// `out` must fill whole blocks.
template <typename T>
void take_paths(Branch branch, Paths paths, const T* in, DeviceSpan<T> out, cudaStream_t stream);

}  // namespace warpmark::divergence
