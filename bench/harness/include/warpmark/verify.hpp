// Comparing results with their references.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <type_traits>
#include <vector>

#include <warpmark/buffer.hpp>
#include <warpmark/detail/compare.hpp>
#include <warpmark/verdict.hpp>

namespace warpmark {

inline Verdict close_to(std::string_view what, double actual, double expected, Tolerance tolerance = {}) {
  if (detail::for_reference(tolerance, 1, [&](std::size_t) { return expected; }).accepts(actual, expected))
    return Verdict::right();
  return Verdict::wrong(concat(what, " is ", std::setprecision(10), actual, ", not ", expected));
}

/// Two integers are compared exactly, however large.
template <typename Actual, typename Expected>
requires detail::WideIntegers<Actual, Expected> Verdict close_to(std::string_view what, Actual actual,
                                                                 Expected expected, Tolerance tolerance = {}) {
  if (!detail::error_beyond(tolerance, actual, expected)) return Verdict::right();
  return Verdict::wrong(detail::mismatch_text(what, actual, expected));
}

/// Whether element `i` of a host array is `expected(i)`, for all `i`. `expected` is called from several threads.
/// It is wrong too if the tolerance is so wide that zeros would have passed.
template <typename T, typename Expected>
Verdict matches_on_host(const T* actual, std::size_t count, const Expected& expected, Tolerance tolerance = {}) {
  tolerance = detail::for_reference(tolerance, count, expected);
  detail::Mismatches wrong;
  const Verdict compared = detail::compare_from(actual, 0, count, expected, tolerance, wrong);
  return compared & wrong.verdict(count, tolerance);
}

/// The same for an array on the card. Waits for the work that is queued.
template <typename T, typename Expected>
Verdict matches(DeviceSpan<T> actual, const Expected& expected, Tolerance tolerance = {}) {
  tolerance = detail::for_reference(tolerance, actual.size, expected);
  detail::Mismatches wrong;
  const Verdict compared = detail::check_in_chunks(
      actual.data, actual.size, sizeof(T), [&](const void* values, std::size_t first, std::size_t count) {
        return detail::compare_from(static_cast<const T*>(values), first, count, expected, tolerance, wrong);
      });
  return compared & wrong.verdict(actual.size, tolerance);
}

/// Against an array on the host.
template <typename T, typename U>
Verdict matches(DeviceSpan<T> actual, const std::vector<U>& expected, Tolerance tolerance = {}) {
  if (Verdict sizes = detail::same_size(actual.size, expected.size()); !sizes) return sizes;
  return matches(
      actual, [&](std::size_t i) { return expected[i]; }, tolerance);
}

/// Against another array on the card, such as a library's result. Nothing is copied unless something is wrong.
template <typename T, typename U>
Verdict matches(DeviceSpan<T> actual, const DeviceBuffer<U>& expected, Tolerance tolerance = {}) {
  using Actual = detail::ScalarOf<T>;
  using Expected = detail::ScalarOf<U>;
  if (Verdict sizes = detail::same_size(actual.size, expected.size()); !sizes) return sizes;
  if (actual.size > 0 && static_cast<const void*>(actual.data) == expected.data())
    return Verdict::wrong("the output is its own reference");
  if constexpr (detail::kComparableOnCard<Actual, Expected>) {
    const auto* const scalars = reinterpret_cast<const Expected*>(expected.data());
    if (tolerance.of_norm == 0 && detail::all_accepted<Actual>(actual.template as<Actual>(), scalars, tolerance))
      return Verdict::right();
  }
  return matches(actual, expected.to_host(), tolerance);
}

template <typename T, typename Expected>
Verdict matches(const DeviceBuffer<T>& actual, const Expected& expected, Tolerance tolerance = {}) {
  return matches(actual.view(), expected, tolerance);
}

/// For an output whose order is left to chance, as that of a compaction by atomics is. Both sides are sorted first.
template <typename T, typename U>
Verdict matches_in_any_order(std::vector<T> actual, std::vector<U> expected, Tolerance tolerance = {}) {
  if (Verdict sizes = detail::same_size(actual.size(), expected.size()); !sizes) return sizes;
  std::sort(actual.begin(), actual.end(), detail::comes_before<T>);
  std::sort(expected.begin(), expected.end(), detail::comes_before<U>);
  const Verdict verdict = matches_on_host(
      actual.data(), actual.size(), [&](std::size_t i) { return expected[i]; }, tolerance);
  return verdict ? verdict : Verdict::wrong("after sorting, " + verdict.problem());
}

template <typename T, typename U>
Verdict matches_in_any_order(DeviceSpan<T> actual, const std::vector<U>& expected, Tolerance tolerance = {}) {
  std::vector<std::remove_const_t<T>> values(actual.size);
  cuda_check(cudaMemcpy(values.data(), actual.data, actual.size_bytes(), cudaMemcpyDefault));
  detail::ReadLog::note(actual.data, actual.size_bytes(), true);
  return matches_in_any_order(std::move(values), expected, tolerance);
}

template <typename T, typename U>
Verdict matches_in_any_order(const DeviceBuffer<T>& actual, const std::vector<U>& expected, Tolerance tolerance = {}) {
  return matches_in_any_order(actual.view(), expected, tolerance);
}

/// For an output that repeats itself: works out `reference(i)` for one period only, and serves all `i` from that.
template <typename Reference>
auto periodic(std::size_t period, const Reference& reference) {
  using Given = std::decay_t<decltype(reference(period))>;
  using Value = std::conditional_t<
      detail::WideIntegers<Given, Given> || detail::kIsVector<Given> || detail::kIsNarrowFloat<Given>, Given, double>;
  std::vector<Value> table(period);
  for (std::size_t i = 0; i < period; ++i) table[i] = static_cast<Value>(reference(i));
  return [table = std::move(table)](std::size_t i) { return table[i % table.size()]; };
}

}  // namespace warpmark
