// Judging two programs from runs that were made in turn. Whatever the machine was doing fell on both runs of a pair.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "tools/judge/verdicts.hpp"

namespace warpmark::tools {

class Pairs {
 public:
  /// If `only` names any rows, the rest are passed over.
  explicit Pairs(CompareOptions options, std::vector<std::string> only = {});

  /// The first pair says which rows there are. A later one may have any of them.
  void add(Run old, Run now);

  [[nodiscard]] std::size_t size() const { return runs_.size() / 2; }
  [[nodiscard]] std::size_t rows() const { return rows_.size(); }

  /// The rows that are shown neither to have changed nor to be within their threshold.
  [[nodiscard]] std::vector<std::string> undecided() const;

  /// Those of them that look changed.
  [[nodiscard]] std::vector<std::string> leads() const;

  /// Undecided rows are `unsure`. It has not been through `conclude`.
  [[nodiscard]] Comparison comparison() const;

 private:
  struct Row {
    Sides sides;
    double threshold = 0;
    std::vector<double> logs{};  // Of new over old, for each pair.
    Ratio ratio{};
    bool decided = false;
  };

  void add_to(Row& row, const Benchmark* old, const Benchmark* now);
  void decide(Row& row) const;

  CompareOptions options_;
  std::vector<std::string> only_;
  std::deque<Run> runs_;
  std::vector<Row> rows_;
};

}  // namespace warpmark::tools
