#pragma once

#include <cstdint>

#include <warpmark/units.hpp>

namespace warpmark {

/// A random-looking order of the numbers under 2^bits, which needs no table and can be undone.
class Shuffle {
 public:
  explicit Shuffle(unsigned bits) : mask_((std::uint64_t{1} << bits) - 1), half_((bits + 1) / 2) {}

  [[nodiscard]] WARPMARK_HOST_DEVICE unsigned forward(unsigned index) const { return mix(index, kFactor); }
  [[nodiscard]] WARPMARK_HOST_DEVICE unsigned backward(unsigned index) const { return mix(index, kInverse); }

 private:
  static constexpr unsigned kFactor = 0x9E3779B9U;
  static constexpr unsigned kInverse = 0x144CBC89U;
  static_assert(kFactor * kInverse == 1);

  // Folding the upper half onto the lower undoes itself, so with the inverse factor the same steps lead back.
  [[nodiscard]] WARPMARK_HOST_DEVICE unsigned mix(unsigned index, unsigned factor) const {
    index = index * factor & mask_;
    index ^= index >> half_;
    return index * factor & mask_;
  }

  unsigned mask_;
  unsigned half_;
};

}  // namespace warpmark
