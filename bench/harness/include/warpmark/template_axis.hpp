// Several axes of template arguments together, which hand a fixture one compiled kernel for each point.
#pragma once

#include <any>
#include <map>
#include <string>
#include <type_traits>
#include <vector>

#include <warpmark/axis.hpp>

namespace warpmark {

namespace detail {

template <typename... Tags>
struct Arguments {
  std::string name;
  std::vector<std::string> labels;
};

/// The names of some axes, and those of their combinations that were compiled.
struct Combinations {
  std::vector<Axis<std::string>> axes{};
  std::map<std::vector<std::string>, std::any> picked{};  ///< By a label for each axis.
};

/// Combinations that each hold a `Picked`.
template <typename Picked>
struct TemplateAxes : Combinations {};

template <typename Picked, typename Pick, typename... Chosen>
void pick_each(TemplateAxes<Picked>& all, const std::vector<std::string>& labels, const Pick& pick,
               Arguments<Chosen...> /*chosen*/) {
  if constexpr (!std::is_void_v<decltype(pick(Chosen{}...))>) {
    all.picked.emplace(labels, std::make_any<Picked>(pick(Chosen{}...)));
  }
}

template <typename Picked, typename Pick, typename... Chosen, typename... Tags, typename... Rest>
void pick_each(TemplateAxes<Picked>& all, std::vector<std::string> labels, const Pick& pick,
               Arguments<Chosen...> /*chosen*/, const Arguments<Tags...>& next, const Rest&... rest) {
  auto label = next.labels.begin();
  labels.emplace_back();
  ((labels.back() = *label++, pick_each(all, labels, pick, Arguments<Chosen..., Tags>{}, rest...)), ...);
}

}  // namespace detail

/// One of the axes of `template_axes`, with numbers or with types.
template <auto... Values>
detail::Arguments<std::integral_constant<decltype(Values), Values>...> template_values(std::string name) {
  return {std::move(name), {detail::label_of(Values)...}};
}
template <typename... Types>
detail::Arguments<std::type_identity<Types>...> template_types(std::string name) {
  return {std::move(name), {kTypeName<Types>...}};
}

/// Every combination of several axes. `pick` gets an argument for each, as in `template_axis`, and returns a `Picked`
/// for the fixture. A point for which it returns nothing has no row, and its kernel is never compiled:
///
///     const auto pick = [](auto tile, auto items) { if constexpr (tile * items <= 1024) return &sum<tile, items>; };
///     template_axes<Kernel>(pick, template_values<128, 256>("tile"), template_values<2, 4, 8>("items"))
template <typename Picked, typename Pick, typename... Axes>
detail::TemplateAxes<Picked> template_axes(const Pick& pick, const Axes&... axes) {
  detail::TemplateAxes<Picked> all;
  (all.axes.emplace_back(axes.name, axes.labels), ...);
  detail::pick_each(all, {}, pick, detail::Arguments<>{}, axes...);
  return all;
}

}  // namespace warpmark
