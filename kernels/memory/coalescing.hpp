#pragma once

#include <cuda_runtime_api.h>

#include <bit>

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

/// Which element each thread touches. Every pattern touches every element once, so all move the same useful bytes.
class Order {
 public:
  Order(Pattern pattern, unsigned step) : pattern_(pattern), step_(step), stride_bits_(std::countr_zero(step)) {}

  [[nodiscard]] WARPMARK_HOST_DEVICE unsigned element_of(unsigned thread) const {
    if (pattern_ == Pattern::kStrided) return rotate(thread, stride_bits_);
    if (pattern_ == Pattern::kMisaligned) return (thread + step_) % kCount;
    return pattern_ == Pattern::kPermuted ? thread ^ (kWarpSize - 1U) : shuffle_.forward(thread);
  }

  [[nodiscard]] unsigned thread_of(unsigned element) const {
    if (pattern_ == Pattern::kStrided) return rotate(element, kBits - stride_bits_);
    if (pattern_ == Pattern::kMisaligned) return (element - step_) % kCount;
    return pattern_ == Pattern::kPermuted ? element_of(element) : shuffle_.backward(element);
  }

 private:
  /// Times 2^bits. Each time that runs off the end of the array, it starts again one element further in.
  WARPMARK_HOST_DEVICE static unsigned rotate(unsigned index, unsigned bits) {
    return (index << bits | index >> (kBits - bits)) % kCount;
  }

  Pattern pattern_;
  unsigned step_;
  unsigned stride_bits_;
  Shuffle shuffle_{kBits};
};

/// out[thread] = in[its element], over `kCount` elements.
template <typename T>
void gather(const T* in, T* out, const Order& order, cudaStream_t stream);

/// out[its element] = in[thread].
template <typename T>
void scatter(const T* in, T* out, const Order& order, cudaStream_t stream);

}  // namespace warpmark::coalescing
