#pragma once

#include <cuda_runtime_api.h>

#include "kernels/support/shuffle.hpp"

namespace warpmark::texture {

inline constexpr unsigned kSideBits = 13;
inline constexpr unsigned kSide = 1U << kSideBits;
inline constexpr unsigned kPixels = kSide * kSide;

enum class Path { kPlain, kReadOnly, kTexture1d, kTexture2d };

enum class Access {
  kLinear,
  kLocal2d,  ///< A warp reads a patch 4 wide and 8 high: close in the image, and far apart in a row-major array.
  kRandom,
};

/// Which pixel each thread reads, as y × kSide + x.
struct Order {
  Access access;
  Shuffle shuffle{2 * kSideBits};

  WARPMARK_HOST_DEVICE unsigned operator()(unsigned thread) const {
    if (access != Access::kLocal2d) return access == Access::kLinear ? thread : shuffle.forward(thread);
    constexpr unsigned kPatchHeight = 8;
    const unsigned band = thread / (kPatchHeight * kSide);
    return (band * kPatchHeight + thread % kPatchHeight) * kSide + thread / kPatchHeight % kSide;
  }
};

/// out[thread] = its pixel. The first two paths read `image`, and the others `texture`.
template <typename T>
void read_pixels(Path path, const T* image, cudaTextureObject_t texture, T* out, Order order, cudaStream_t stream);

}  // namespace warpmark::texture
