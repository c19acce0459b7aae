#include <algorithm>
#include <tuple>

#include <warpmark/family.hpp>

namespace warpmark {
namespace {

std::vector<const Family*>& registry() {
  static std::vector<const Family*> families;
  return families;
}

}  // namespace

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

std::vector<detail::RowSpec> Family::rows(const detail::FlagValues& flags, Team& team) const {
  Rows rows(about_.name, flags, &team);
  add_rows_(rows);
  std::vector<detail::RowSpec> specs = rows.specs();
  for (detail::RowSpec& spec : specs) spec.family = &about_;
  return specs;
}

}  // namespace warpmark
