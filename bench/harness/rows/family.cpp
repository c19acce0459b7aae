#include <algorithm>
#include <tuple>

#include <warpmark/family.hpp>

namespace warpmark {
namespace {

std::vector<const Family*>& registry() {
  static std::vector<const Family*> families;
  return families;
}

/// With `--axis`, rows that differed only in that axis get one name. The one that was declared so is kept, or else one
/// that can run.
std::vector<detail::RowSpec> one_for_each_name(const std::vector<detail::RowSpec>& all) {
  const auto distance = [](const detail::RowSpec& row) {
    return std::tuple(!row.why_not.empty(), row.undeclared_values);
  };
  std::vector<detail::RowSpec> kept;
  std::map<std::string, std::size_t> places;
  for (const detail::RowSpec& row : all) {
    const auto [place, is_new] = places.try_emplace(row.name, kept.size());
    if (is_new) kept.push_back(row);
    if (distance(row) < distance(kept[place->second])) kept[place->second] = row;
  }
  return kept;
}

}  // namespace

void Rows::keep(std::string_view type, const std::string& variant, bool needs_gpu, const detail::AxisProduct& product,
                const Body& body, bool (*method_takes)(const std::any* values)) {
  for (const detail::AxisProduct::Combination& each : product.combinations()) {
    std::string name = concat(family_, type.empty() ? "" : concat("<", type, ">"), "/", variant);
    for (const FixedAxis& label : each.labels) name += concat("/", label.name, ":", label.value);
    const bool would_change = each.undeclared_values > 0 && each.why_not.empty() && !method_takes(each.values.data());
    specs_.push_back({.name = name,
                      .needs_gpu = needs_gpu,
                      .on_all_ranks = product.on_all_ranks(),
                      .body = [body, values = each.values](auto& state) { body(state, values.data()); },
                      .type = std::string(type),
                      .variant = variant,
                      .axes = each.labels,
                      .undeclared_values = each.undeclared_values,
                      .why_not = would_change ? "a parameter of its method cannot hold that value" : each.why_not});
  }
}

Family::Family(About about, std::function<void(Rows&)> add_rows)
    : about_(std::move(about)), add_rows_(std::move(add_rows)) {
  registry().push_back(this);
}

std::vector<const Family*> Family::all() {
  const auto place = [](const Family* family) { return std::tuple(!family->about_.headline, family->about_.name); };
  std::vector<const Family*> families = registry();
  std::sort(families.begin(), families.end(), [&](const Family* a, const Family* b) { return place(a) < place(b); });
  return families;
}

std::vector<detail::RowSpec> Family::rows(const detail::FlagValues& flags, Team& team,
                                          const detail::AxisTexts& axes) const {
  Rows rows(about_.name, flags, &team, axes);
  add_rows_(rows);
  std::vector<detail::RowSpec> specs = axes.empty() ? rows.specs() : one_for_each_name(rows.specs());
  for (detail::RowSpec& spec : specs) spec.family = &about_;
  return specs;
}

}  // namespace warpmark
