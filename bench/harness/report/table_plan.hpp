// What the console must know about a family's rows before the first of them has run.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "bench/harness/cli/options.hpp"

namespace warpmark {

/// Rows that are printed under one heading.
struct TableShape {
  std::size_t index = 0;
  std::size_t longest_name = 0;
  bool has_rivals = false;  ///< Some of its rows do the same job as another.
  const About* family = nullptr;
};

struct PlannedRow {
  const RowSpec* spec = nullptr;
  std::size_t place = 0;
  std::string job{};            ///< Its name without the variant and the tuning axes.
  std::string tuned_variant{};  ///< Those two.
  bool has_rival = false;
  TableShape table{};
};

/// By name. Each family starts a table, and a ladder of three or more rows on one job gets one to itself.
std::map<std::string, PlannedRow> plan_tables(const std::vector<const RowSpec*>& rows, bool repeated);

}  // namespace warpmark
