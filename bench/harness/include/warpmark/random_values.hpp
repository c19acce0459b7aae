// Seeded data as a function of the index. The host and the card compute the same bits, so a reference needs no copy
// of its input.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include <warpmark/types.hpp>
#include <warpmark/units.hpp>

namespace warpmark {

/// 32 well-mixed bits: the upper half of SplitMix64's output (Steele, Lea and Flood, 2014).
WARPMARK_HOST_DEVICE std::uint32_t random_bits(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = (index + (seed << 40U) + 1) * 0x9E3779B97F4A7C15ULL;
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9ULL;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBULL;
  return static_cast<std::uint32_t>(bits >> 32U);
}

enum class RandomDistribution {
  kUniform,
  kNormal,  ///< Around the middle, with `low` and `high` six standard deviations away: -6 to 6 is the standard one.
  kSkewed,  ///< Half of the values lie in the lowest sixteenth of the range.
};

namespace detail {

/// A place in the range, in 2^32 steps. Integers only, so that the host and the card agree to the bit.
WARPMARK_HOST_DEVICE std::uint64_t random_place(RandomDistribution distribution, std::uint64_t seed,
                                                std::uint64_t index) {
  if (distribution == RandomDistribution::kNormal) {
    std::uint64_t sum = 0;  // Of twelve uniform numbers: the Irwin-Hall distribution.
    for (std::uint64_t pair = 0; pair < 6; ++pair) {
      const std::uint32_t bits = random_bits(seed, 6 * index + pair);
      sum += (bits >> 16U) + (bits & 0xFFFFU);
    }
    return ((sum + 6) << 16U) / 12;
  }
  const std::uint64_t uniform = random_bits(seed, index);
  const std::uint64_t squared = uniform * uniform >> 32U;
  return distribution == RandomDistribution::kUniform ? uniform : squared * squared >> 32U;
}

}  // namespace detail

/// Values from `low` to `high`. Integers stay under `high`. Each component of a vector type is drawn by itself.
template <typename T>
struct Random {
  using Scalar = detail::ScalarOf<T>;
  using Limit = std::conditional_t<detail::kIsNarrowFloat<Scalar>, float, Scalar>;

  std::uint64_t seed = 1;
  Limit low = 1;
  Limit high = std::is_integral_v<Scalar> ? 100 : 2;
  /// Rounds down to whole numbers, whose sums are exact in any order.
  bool whole = false;
  RandomDistribution distribution = RandomDistribution::kUniform;

  WARPMARK_HOST_DEVICE T operator()(std::uint64_t index) const {
    if constexpr (detail::kIsVector<T>) {
      Scalar scalars[detail::kComponents<T>];
      for (std::size_t n = 0; n < detail::kComponents<T>; ++n)
        scalars[n] = of_scalars()(index * detail::kComponents<T> + n);
      T vector;
      memcpy(static_cast<void*>(&vector), scalars, sizeof(T));
      return vector;
    } else if constexpr (std::is_integral_v<T>) {
      const std::uint64_t place = detail::random_place(distribution, seed, index);
      const std::uint64_t width = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
      const std::uint64_t step = width >> 32U;  // Of a 64-bit range, between two places. A second draw fills it.
      const std::uint64_t offset =
          place * step + (place * (width & 0xFFFFFFFFU) >> 32U) + (step * random_bits(~seed, index) >> 32U);
      const std::uint64_t value = static_cast<std::uint64_t>(low) + offset;
      return static_cast<T>(value);
    } else {
      // Two 24-bit factors have an exact product in double, so it makes no difference who fuses the multiply and add.
      const double width = static_cast<float>(high - low);
      const double value =
          low + width * (static_cast<double>(detail::random_place(distribution, seed, index) >> 8U) * 0x1p-24);
      return T(static_cast<Limit>(whole ? floor(value) : value));
    }
  }

  [[nodiscard]] WARPMARK_HOST_DEVICE Random<Scalar> of_scalars() const {
    return {seed, low, high, whole, distribution};
  }
};

}  // namespace warpmark
