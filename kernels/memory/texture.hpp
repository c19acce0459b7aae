#pragma once

#include <cuda_runtime_api.h>

#include "kernels/support/shuffle.hpp"

namespace warpmark::texture {

enum class Path { kPlain, kReadOnly, kTexture1d, kTexture2d, kSurface };

/// A square image, as one of the paths reaches it.
template <typename T>
struct Image {
  const T* pixels;
  cudaTextureObject_t object;  ///< A texture or a surface, for the paths that need one.
};

// Reading each pixel of a large image once.

inline constexpr unsigned kSideBits = 13;
inline constexpr unsigned kSide = 1U << kSideBits;
inline constexpr unsigned kPixels = kSide * kSide;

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

/// out[thread] = its pixel.
template <typename T>
void read_pixels(Path path, Image<T> image, T* out, Order order, cudaStream_t stream);

// Reading a small image over and over: it fits L2, and is too large for shared memory.

inline constexpr unsigned kSmallSide = 512;
inline constexpr unsigned kSmallPixels = kSmallSide * kSmallSide;
inline constexpr int kReads = 256;  // By each thread.

enum class Reuse {
  kFilter,  ///< The pixels to the right of its own, so that a warp's loads coalesce.
  kWindow,  ///< At random among the 16 × 16 pixels beside its own.
  kTable,   ///< At random in the whole image.
};

/// The pixels that one thread reads, one after another. A block starts from a patch of 32 × 8.
template <Reuse Pattern>
class Walk {
 public:
  WARPMARK_HOST_DEVICE explicit Walk(unsigned thread)
      : x_(thread / kBlockThreads * kWarpSize + thread % kWarpSize),
        y_(x_ / kSmallSide * (kBlockThreads / kWarpSize) + thread % kBlockThreads / kWarpSize),
        random_(thread * 0x9E3779B9U) {}

  WARPMARK_HOST_DEVICE uint2 next() {
    if (Pattern == Reuse::kFilter) return {x_++ % kSmallSide, y_};
    random_ = random_ * 1664525U + 1013904223U;
    if (Pattern == Reuse::kWindow)
      return {(x_ + (random_ >> 28U)) % kSmallSide, (y_ + (random_ >> 24U) % 16) % kSmallSide};
    return {random_ >> 23U, (random_ >> 14U) % kSmallSide};
  }

 private:
  unsigned x_;
  unsigned y_;
  unsigned random_;
};

/// out[thread] = the sum of the first `kReads` pixels of its walk, for `kSmallPixels` threads.
template <Reuse Pattern>
void sum_pixels(Path path, Image<float> image, float* out, cudaStream_t stream);

}  // namespace warpmark::texture
