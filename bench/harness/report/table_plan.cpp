#include "bench/harness/report/table_plan.hpp"

#include <algorithm>
#include <string_view>

namespace warpmark {
namespace {

PlannedRow with_role(const RowSpec& spec, std::size_t place) {
  PlannedRow row{&spec, place, spec.name.substr(0, spec.name.find("/" + spec.variant)), spec.variant};
  for (const FixedAxis& axis : spec.axes) {
    const bool tunes = std::ranges::count(spec.family->tuning_axes, axis.name) > 0;
    (tunes ? row.tuned_variant : row.job) += concat("/", axis.name, ":", axis.value);
  }
  return row;
}

}  // namespace

std::map<std::string, PlannedRow> plan_tables(const std::vector<const RowSpec*>& rows, bool repeated) {
  std::vector<PlannedRow> planned;
  std::map<std::string, std::vector<std::size_t>> places_of;
  for (const RowSpec* row : rows) {
    planned.push_back(with_role(*row, planned.size()));
    places_of[planned.back().job].push_back(planned.back().place);
  }
  const auto is_ladder = [&](const PlannedRow& row) {
    const std::vector<std::size_t>& places = places_of[row.job];
    return places.size() >= 3 && places.back() - places.front() + 1 == places.size();
  };
  const auto starts_table = [&](const PlannedRow& before, const PlannedRow& row) {
    return row.spec->family != before.spec->family || (row.job != before.job && (is_ladder(row) || is_ladder(before)));
  };

  std::vector<TableShape> tables;
  for (PlannedRow& row : planned) {
    if (tables.empty() || starts_table(planned[row.place - 1], row))
      tables.push_back({.index = tables.size(), .family = row.spec->family});
    TableShape& table = tables.back();
    row.has_rival = places_of[row.job].size() > 1;
    row.table.index = table.index;
    table.longest_name =
        std::max(table.longest_name, row.spec->name.size() + (repeated ? std::string_view("_median").size() : 0));
    table.has_rivals = table.has_rivals || row.has_rival;
  }

  std::map<std::string, PlannedRow> by_name;
  for (PlannedRow& row : planned) {
    row.table = tables[row.table.index];
    by_name.emplace(row.spec->name, row);
  }
  return by_name;
}

}  // namespace warpmark
