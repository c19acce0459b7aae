// The parts of a row's name: `Family<type>/Variant/axis:value`.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <limits>
#include <ostream>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <warpmark/text.hpp>
#include <warpmark/type_name.hpp>
#include <warpmark/units.hpp>

namespace warpmark {

namespace detail {

/// A value as it stands in a name. A stream would take a number of one byte for a character.
template <typename Value>
std::string label_of(const Value& value) {
  if constexpr (std::is_same_v<Value, signed char> || std::is_same_v<Value, unsigned char>) {
    return concat(+value);
  } else {
    return concat(value);
  }
}

}  // namespace detail

/// The numbers that `--axis` may give an axis. A row with any other is skipped, with the reason.
struct AxisLimits {
  double low = 1;
  double high = std::numeric_limits<double>::infinity();
  std::size_t multiple_of = 0;
  bool power_of_two = false;
};

/// A list of values, each of which can be streamed. An axis with an empty name does not show in the rows' names.
template <typename Value>
struct Axis {
  static constexpr AxisLimits kAnyNumber{.low = -std::numeric_limits<double>::infinity()};

  Axis(std::string axis_name, std::initializer_list<Value> list, AxisLimits allowed = kAnyNumber)
      : name(std::move(axis_name)), values(list), limits(allowed) {}
  Axis(std::string axis_name, std::vector<Value> list, AxisLimits allowed = kAnyNumber)
      : name(std::move(axis_name)), values(std::move(list)), limits(allowed) {}

  std::string name;
  std::vector<Value> values;
  AxisLimits limits;
  bool takes_sizes = false;  ///< Set by `byte_sizes`.
};

/// A value that stands in names by a label, as in `op:triad`. The fixture may take the plain value.
template <typename Value>
struct Named {
  std::string label;
  Value value;

  operator Value() const { return value; }
  friend std::ostream& operator<<(std::ostream& out, const Named& named) { return out << named.label; }
};

template <typename Value>
using Choice = Axis<Named<Value>>;

/// An argument that does not show in the name.
template <typename Value>
Choice<Value> unnamed(Value value) {
  return {"", {{"", std::move(value)}}};
}

/// `name:value` in a row's name, with no argument for it: the method already says which it is.
struct FixedAxis {
  std::string name;
  std::string value;
};

/// An axis of sizes in bytes, which stand in names as `4KiB` or `1GiB`.
Choice<std::size_t> byte_sizes(std::string name, std::initializer_list<std::size_t> sizes, AxisLimits limits = {});

/// An axis of template arguments. `pick` gets each as a `std::integral_constant`, and the fixture gets what it returns,
/// which is most often a kernel: `template_axis<16, 32>("tile", [](auto tile) { return &tiled<tile>; })`.
template <auto... Values, typename Pick>
auto template_axis(std::string name, Pick pick) {
  using Picked = std::common_type_t<decltype(pick(std::integral_constant<decltype(Values), Values>{}))...>;
  return Choice<Picked>(std::move(name),
                        {{detail::label_of(Values), pick(std::integral_constant<decltype(Values), Values>{})}...});
}

/// The same for types, which stand in names by `kTypeName`, and come as `std::type_identity<T>`.
template <typename... Types, typename Pick>
auto template_axis(std::string name, Pick pick) {
  using Picked = std::common_type_t<decltype(pick(std::type_identity<Types>{}))...>;
  return Choice<Picked>(std::move(name), {{kTypeName<Types>, pick(std::type_identity<Types>{})}...});
}

}  // namespace warpmark
