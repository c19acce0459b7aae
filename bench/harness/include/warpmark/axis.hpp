// The parts of a row's name: `Family<type>/Variant/axis:value`.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include <warpmark/type_name.hpp>
#include <warpmark/units.hpp>

namespace warpmark {

/// A list of values, each of which can be streamed. An axis with an empty name does not show in the rows' names.
template <typename Value>
struct Axis {
  Axis(std::string axis_name, std::initializer_list<Value> list) : name(std::move(axis_name)), values(list) {}
  Axis(std::string axis_name, std::vector<Value> list) : name(std::move(axis_name)), values(std::move(list)) {}

  std::string name;
  std::vector<Value> values;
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
inline Choice<std::size_t> byte_sizes(std::string name, std::initializer_list<std::size_t> sizes) {
  std::vector<Named<std::size_t>> values;
  for (const std::size_t size : sizes) {
    std::string label = std::to_string(size) + "B";
    for (const auto& [unit, suffix] : {std::pair{kKiB, "KiB"}, std::pair{kMiB, "MiB"}, std::pair{kGiB, "GiB"}}) {
      if (size % unit == 0) label = std::to_string(size / unit) + suffix;
    }
    values.push_back({label, size});
  }
  return {std::move(name), std::move(values)};
}

}  // namespace warpmark
