// Inputs on the card that are filled with seeded data.
#pragma once

#include <cstddef>
#include <cstdint>

#include <warpmark/buffer.hpp>
#include <warpmark/random_values.hpp>

namespace warpmark {

namespace detail {
template <typename Scalar>
void fill_scalars(DeviceSpan<Scalar> out, Random<Scalar> random);
}  // namespace detail

/// Sets `out[i] = random(i)` on the default stream.
template <typename T>
void fill_random(DeviceSpan<T> out, Random<T> random) {
  detail::fill_scalars(out.template as<detail::ScalarOf<T>>(), random.of_scalars());
}

/// An input on the card, whose values the host knows. For one run before the check, the harness gives it other values
/// from the same range.
template <typename T>
class RandomBuffer {
 public:
  RandomBuffer(std::size_t count, Random<T> random) : buffer_(count), random_(random) {
    buffer_.memory_->draw = [values = buffer_.view(), random](std::uint64_t shift) {
      Random<T> shifted = random;
      shifted.seed += shift;
      fill_random(values, shifted);
    };
    buffer_.memory_->draw(0);
    buffer_.freeze();
  }

  [[nodiscard]] DeviceSpan<const T> view() const { return buffer_.view(); }
  [[nodiscard]] const T* data() const { return buffer_.data(); }
  [[nodiscard]] std::size_t size() const { return buffer_.size(); }
  [[nodiscard]] std::size_t size_bytes() const { return buffer_.size_bytes(); }
  T operator[](std::size_t index) const { return random_(index); }
  T operator()(std::size_t index) const { return random_(index); }  ///< So that `matches` takes it as a reference.

 private:
  DeviceBuffer<T> buffer_;
  Random<T> random_;
};

}  // namespace warpmark
