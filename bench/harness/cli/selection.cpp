#include "bench/harness/cli/selection.hpp"

#include <regex>
#include <set>

#include <warpmark/error.hpp>
#include <warpmark/text.hpp>

#include "bench/harness/library.hpp"

namespace warpmark {

Selection select_rows(const std::string& filter) {
  constexpr std::size_t kLongestFilter = 16384;  // std::regex recurses, and a much longer one overflows the stack.
  if (filter.size() > kLongestFilter)
    throw UsageError(concat("--benchmark_filter is over ", kLongestFilter, " characters long"));
  const std::regex end_of_name(R"(([^\\])\$(?=$|[|)]))");
  Selection selection{std::regex_replace(filter, end_of_name, concat("$1(", library::kTimeSuffix, ")?$$")), {}};
  selection.names = library::list(selection.filter);
  if (!selection.names.empty()) return selection;
  throw UsageError(concat("no row matches '", filter,
                          "'. Tables hide the /manual_time that ends a name, add _mean and the like, or split a name "
                          "into job and variant; and ( [ + * need a backslash. --benchmark_list_tests lists whole "
                          "names, and --help has the flags that add more"));
}

void require_axes(const detail::AxisTexts& given, const std::vector<detail::RowSpec>& rows,
                  const Selection& selection) {
  const std::set<std::string> selected(selection.names.begin(), selection.names.end());
  std::set<std::string> known;
  for (const detail::RowSpec& row : rows) {
    if (!selected.contains(row.name + library::kTimeSuffix)) continue;
    for (const FixedAxis& axis : row.axes) known.insert(axis.name);
  }
  std::string list;
  for (const std::string& name : known) list += (list.empty() ? "" : ", ") + name;
  for (const auto& [name, values] : given) {
    if (known.contains(name)) continue;
    throw UsageError(concat("--axis: no selected row has an axis '", name, "'. ",
                            list.empty() ? "Only a Family's rows have axes" : "They have: " + list));
  }
}

std::string filter_for(const std::vector<std::string>& names) {
  const std::regex special(R"([\\.[()*+?{|^$])");
  std::string choices;
  for (const std::string& name : names)
    choices += (choices.empty() ? "" : "|") + std::regex_replace(name, special, "\\$&");
  return "^(" + choices + ")$";
}

}  // namespace warpmark
