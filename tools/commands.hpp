// Each command reads, judges, and returns what to print. Its arguments are as the user typed them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/print/document.hpp"

namespace warpmark::tools {

struct Outcome {
  Document document;
  bool regression = false;
};

struct CompareArguments {
  std::string base;
  std::string now;
  std::string threshold = "5%";
  std::string thresholds_file;
  std::string filter;
  std::string metric = "real_time";
  bool allow_missing = false;
  bool all = false;
};
Outcome run_compare(const CompareArguments& arguments);

struct RankArguments {
  std::string run;
  std::string filter;
  std::string baseline;
};
Outcome run_rank(const RankArguments& arguments);

}  // namespace warpmark::tools
