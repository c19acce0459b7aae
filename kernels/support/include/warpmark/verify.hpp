// Comparing results with their references.
#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <iomanip>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <warpmark/buffer.hpp>
#include <warpmark/text.hpp>

namespace warpmark {

/// Right, or wrong with the reason.
class [[nodiscard]] Verdict {
 public:
  static Verdict right() { return Verdict({}); }
  static Verdict wrong(const std::string& problem) { return Verdict(problem.empty() ? "no reason given" : problem); }

  explicit operator bool() const { return problem_.empty(); }
  [[nodiscard]] const std::string& problem() const { return problem_; }

  /// The first of the two that is wrong.
  friend Verdict operator&(const Verdict& first, const Verdict& second) { return first ? second : first; }

 private:
  explicit Verdict(std::string problem) : problem_(std::move(problem)) {}
  std::string problem_;
};

/// Throws unless the verdict is right.
inline void require_right(const Verdict& verdict) {
  if (!verdict) throw std::runtime_error("wrong result: " + verdict.problem());
}

/// How far a value may be from its reference. The default is equality. A value that is not finite never passes.
struct Tolerance {
  double relative = 0;
  double absolute = 0;

  [[nodiscard]] bool accepts(double actual, double expected) const {
    return std::isfinite(actual) && std::isfinite(expected) &&
           std::abs(actual - expected) <= absolute + relative * std::abs(expected);
  }
};

inline Verdict close_to(std::string_view what, double actual, double expected, Tolerance tolerance = {}) {
  if (tolerance.accepts(actual, expected)) return Verdict::right();
  return Verdict::wrong(concat(what, " is ", std::setprecision(10), actual, ", not ", expected));
}

namespace detail {
using RangeCheck = std::function<Verdict(std::size_t first, std::size_t last)>;
using ChunkCheck = std::function<Verdict(const void* values, std::size_t first, std::size_t count)>;

/// Checks pieces of [0, count) on all cores, and returns the first fault.
Verdict check_in_parallel(std::size_t count, const RangeCheck& check);
/// Brings an array to the host in chunks, and returns the first fault.
Verdict check_in_chunks(const void* device, std::size_t count, std::size_t element_bytes, const ChunkCheck& check);

template <typename T, typename Expected>
Verdict matches_from(const T* values, std::size_t offset, std::size_t count, const Expected& expected,
                     Tolerance limit) {
  return check_in_parallel(count, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      const auto actual = static_cast<double>(values[i]);
      const auto wanted = static_cast<double>(expected(offset + i));
      if (!limit.accepts(actual, wanted)) return close_to(concat("element ", offset + i), actual, wanted, limit);
    }
    return Verdict::right();
  });
}
}  // namespace detail

/// Whether element `i` of a host array is `expected(i)`, for all `i`. `expected` is called from several threads.
template <typename T, typename Expected>
Verdict matches_on_host(const T* actual, std::size_t count, const Expected& expected, Tolerance tolerance = {}) {
  return detail::matches_from(actual, 0, count, expected, tolerance);
}

/// The same for an array on the card. Waits for the work that is queued.
template <typename T, typename Expected>
Verdict matches(DeviceSpan<T> actual, const Expected& expected, Tolerance tolerance = {}) {
  return detail::check_in_chunks(
      actual.data, actual.size, sizeof(T), [&](const void* values, std::size_t first, std::size_t count) {
        return detail::matches_from(static_cast<const T*>(values), first, count, expected, tolerance);
      });
}

template <typename T, typename Expected>
Verdict matches(const DeviceBuffer<T>& actual, const Expected& expected, Tolerance tolerance = {}) {
  return matches(actual.view(), expected, tolerance);
}

/// For an output that repeats itself: works out `reference(i)` for one period only, and serves all `i` from that.
template <typename Reference>
auto periodic(std::size_t period, const Reference& reference) {
  std::vector<double> table(period);
  for (std::size_t i = 0; i < period; ++i) table[i] = static_cast<double>(reference(i));
  return [table = std::move(table)](std::size_t i) { return table[i % table.size()]; };
}

}  // namespace warpmark
