// Seeded data as a function of the index. The host and the card compute the same bits, so a reference needs no copy
// of its input.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <warpmark/buffer.hpp>
#include <warpmark/units.hpp>

namespace warpmark {

/// 32 well-mixed bits: the upper half of SplitMix64's output (Steele, Lea and Flood, 2014).
WARPMARK_HOST_DEVICE std::uint32_t random_bits(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = (index + (seed << 40U) + 1) * 0x9E3779B97F4A7C15ULL;
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9ULL;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBULL;
  return static_cast<std::uint32_t>(bits >> 32U);
}

/// Values spread evenly from `low` to `high`. Integers stay under `high`.
template <typename T>
struct Random {
  std::uint64_t seed = 1;
  T low = 1;
  T high = std::is_integral_v<T> ? 100 : 2;
  /// Rounds down to whole numbers, whose sums are exact in any order.
  bool whole = false;

  WARPMARK_HOST_DEVICE T operator()(std::uint64_t index) const {
    const std::uint32_t bits = random_bits(seed, index);
    if constexpr (std::is_integral_v<T>) {
      return low + static_cast<T>((std::uint64_t{bits} * static_cast<std::uint64_t>(high - low)) >> 32U);
    } else {
      // Two 24-bit factors have an exact product in double, so it makes no difference who fuses the multiply and add.
      const double width = static_cast<float>(high - low);
      const double value = low + width * (static_cast<double>(bits >> 8U) * 0x1p-24);
      return static_cast<T>(whole ? floor(value) : value);
    }
  }
};

/// Sets `out[i] = random(i)` on the default stream. For `float`, `double`, `int` and `unsigned`.
template <typename T>
void fill_random(DeviceSpan<T> out, Random<T> random);

/// An input on the card, whose values the host knows.
template <typename T>
class RandomBuffer {
 public:
  RandomBuffer(std::size_t count, Random<T> random) : buffer_(count), random_(random) {
    fill_random(buffer_.view(), random);
    buffer_.freeze();
  }

  [[nodiscard]] DeviceSpan<const T> view() const { return buffer_.view(); }
  [[nodiscard]] const T* data() const { return buffer_.data(); }
  [[nodiscard]] std::size_t size() const { return buffer_.size(); }
  [[nodiscard]] std::size_t size_bytes() const { return buffer_.size_bytes(); }
  T operator[](std::size_t index) const { return random_(index); }

 private:
  DeviceBuffer<T> buffer_;
  Random<T> random_;
};

}  // namespace warpmark
