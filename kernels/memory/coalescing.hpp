#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "kernels/support/shuffle.hpp"

namespace warpmark::coalescing {

enum class Pattern {
  kStrided,     ///< Neighbouring threads are `step` elements apart. It must be a power of two.
  kMisaligned,  ///< In order, but starting `step` elements late.
  kPermuted,    ///< Each warp takes its own 32 elements, in reverse.
  kRandom,
};

inline constexpr unsigned kBits = 26;
inline constexpr unsigned kCount = 1U << kBits;

/// An index that has run off the end of the array starts again, one element further in each time.
WARPMARK_HOST_DEVICE unsigned wrapped(std::size_t index) { return index % kCount + index / kCount; }

/// Which element each thread touches. Every pattern touches every element once, so all move the same useful bytes.
class Order {
 public:
  Order(Pattern pattern, unsigned step) : pattern_(pattern), step_(step) {}

  [[nodiscard]] Pattern pattern() const { return pattern_; }
  [[nodiscard]] unsigned step() const { return step_; }

  [[nodiscard]] WARPMARK_HOST_DEVICE unsigned element_of(unsigned thread) const {
    if (pattern_ == Pattern::kStrided) return wrapped(std::size_t{thread} * step_);
    if (pattern_ == Pattern::kMisaligned) return (thread + step_) % kCount;
    return pattern_ == Pattern::kPermuted ? thread ^ (kWarpSize - 1U) : shuffle_.forward(thread);
  }

  [[nodiscard]] unsigned thread_of(unsigned element) const {
    if (pattern_ == Pattern::kStrided) return wrapped(std::size_t{element} * (kCount / step_));
    if (pattern_ == Pattern::kMisaligned) return (element - step_) % kCount;
    return pattern_ == Pattern::kPermuted ? element_of(element) : shuffle_.backward(element);
  }

 private:
  Pattern pattern_;
  unsigned step_;
  Shuffle shuffle_{kBits};
};

/// out[thread] = in[its element], over `kCount` elements.
template <typename T>
void gather(const T* in, T* out, const Order& order, cudaStream_t stream);

/// out[its element] = in[thread].
template <typename T>
void scatter(const T* in, T* out, const Order& order, cudaStream_t stream);

}  // namespace warpmark::coalescing
