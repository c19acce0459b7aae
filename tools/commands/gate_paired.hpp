// Settling the gate's suspects by running the commit that set their level and this one in turn.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/commands/gate_settings.hpp"
#include "tools/judge/past.hpp"
#include "tools/process/program.hpp"

namespace warpmark::tools {

/// The gate's work so far.
struct GateRun {
  const GateSettings& settings;
  std::string head;
  Program program;  ///< Without repetitions.
  Run now{};        ///< As it will be recorded.
  Comparison comparison{};
  std::map<std::string, Precedent> precedents{};
  std::vector<std::string> notes{};
};

/// The newest commit after `base` whose `Warpmark-Accept:` trailer matches the row.
class Acceptances {
 public:
  explicit Acceptances(std::vector<std::string>& warnings) : warnings_(warnings) {}
  std::optional<std::string> of(const std::string& row, const std::string& base);

 private:
  std::vector<std::string>& warnings_;
  std::map<std::string, std::vector<std::pair<std::string, Pattern>>> since_;
};

/// Replaces the verdicts and figures of the suspects, and sets every row's level. Returns the suspects that could not
/// be paired.
std::set<std::string> settle_by_pairs(GateRun& gate);

}  // namespace warpmark::tools
