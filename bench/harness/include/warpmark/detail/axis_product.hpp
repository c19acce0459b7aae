// Every combination of the values of a row's axes. The values are held as `std::any`, so that only the call of the
// fixture's method is compiled anew for each variant.
#pragma once

#include <any>
#include <limits>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <warpmark/axis.hpp>
#include <warpmark/axis_values.hpp>
#include <warpmark/template_axis.hpp>

namespace warpmark::detail {

/// `ranks:count` in the name of a row that every process of an MPI run takes part in.
struct AllRanks {
  int count = 1;
};

class AxisProduct {
 public:
  struct Combination {
    std::vector<FixedAxis> labels{};  ///< Of the axes that show in the name.
    std::vector<std::any> values{};   ///< One for each axis.
    int undeclared_values = 0;
    std::string why_not{};
  };

  explicit AxisProduct(const AxisTexts& given);

  template <typename Value>
  void multiply_by(const Axis<Value>& axis) {
    multiply_by(axis.name, points_of(axis, given_));
  }
  void multiply_by(const FixedAxis& axis);
  void multiply_by(const AllRanks& ranks);
  void multiply_by(const Combinations& compiled);

  [[nodiscard]] const std::vector<Combination>& combinations() const { return combinations_; }
  [[nodiscard]] bool on_all_ranks() const { return on_all_ranks_; }

 private:
  void multiply_by(const std::string& name, const std::vector<AxisPoint>& points);

  const AxisTexts& given_;
  std::vector<Combination> combinations_;
  bool on_all_ranks_ = false;
};

/// What a fixture's method gets from an axis of this type: its value, or nothing.
template <typename Value>
std::tuple<const Value&> argument_of(const Axis<Value>* /*type*/, const std::any& value) {
  return {std::any_cast<const Value&>(value)};
}
template <typename Picked>
std::tuple<const Picked&> argument_of(const TemplateAxes<Picked>* /*type*/, const std::any& value) {
  return {std::any_cast<const Picked&>(value)};
}
inline std::tuple<> argument_of(const FixedAxis* /*type*/, const std::any& /*value*/) { return {}; }
inline std::tuple<> argument_of(const AllRanks* /*type*/, const std::any& /*value*/) { return {}; }

template <typename... Axes, std::size_t... Places>
auto arguments_at([[maybe_unused]] const std::any* values, std::index_sequence<Places...> /*places*/) {
  return std::tuple_cat(argument_of(static_cast<const Axes*>(nullptr), values[Places])...);
}

template <typename... Axes>
auto arguments_of(const std::any* values) {
  return arguments_at<Axes...>(values, std::index_sequence_for<Axes...>{});
}

/// False for a number that would reach a parameter of this type as another number.
template <typename Parameter, typename Value>
bool fits(const Value& value) {
  if constexpr (std::is_same_v<Value, Named<std::size_t>>) {
    return fits<Parameter>(value.value);
  } else if constexpr (std::is_integral_v<Parameter> && std::is_arithmetic_v<Value>) {
    const long double number = value;
    return number >= std::numeric_limits<Parameter>::lowest() && number <= std::numeric_limits<Parameter>::max() &&
           number == static_cast<Parameter>(value);
  } else {
    return true;
  }
}

/// Whether the parameters of a fixture's method can hold a value of each axis.
template <typename Signature, typename... Axes>
struct Parameters {
  static bool take(const std::any* /*values*/) { return true; }
};
template <typename Result, typename State, typename... Types, bool IsNoexcept, typename... Axes>
struct Parameters<Result(State, Types...) noexcept(IsNoexcept), Axes...> {
  static bool take(const std::any* values) {
    return std::apply([](const auto&... value) { return (fits<std::remove_cvref_t<Types>>(value) && ...); },
                      arguments_of<Axes...>(values));
  }
};
template <typename Result, typename... Types, bool IsNoexcept, typename... Axes>
struct Parameters<Result(Types...) const noexcept(IsNoexcept), Axes...> : Parameters<Result(Types...), Axes...> {};

}  // namespace warpmark::detail
