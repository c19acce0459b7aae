// What a family's rows have shown, for the console to print after them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/harness/report/results.hpp"
#include "bench/harness/report/screen.hpp"
#include "bench/harness/report/table_plan.hpp"
#include "common/claims.hpp"
#include "common/groups.hpp"

namespace warpmark {

class Lesson {
 public:
  explicit Lesson(const About& family) : family_(family) {}

  [[nodiscard]] const About& family() const { return family_; }

  /// Takes a row with a time, and returns how it compares with its baseline: the first row of its job that had one.
  std::string add(const PlannedRow& planned, const ResultRow& row);

  void print(Screen& screen, const Site& site) const;

 private:
  struct Timed {
    const PlannedRow* planned = nullptr;
    std::string depends_on{};
    std::map<std::string, std::vector<double>> repetitions{};
  };

  /// The medians.
  [[nodiscard]] std::optional<RowFigures> figures_of(const std::string& name) const;
  [[nodiscard]] double seconds_of(const std::string& name) const;
  void print_variants(Screen& screen) const;
  void print_claims(Screen& screen, const Site& site) const;

  const About& family_;
  Groups<Timed> rows_;
  std::map<std::string, std::string> baselines_;  // By job.
};

}  // namespace warpmark
