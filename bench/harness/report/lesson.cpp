#include "bench/harness/report/lesson.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "bench/harness/report/family_fields.hpp"
#include "bench/harness/report/writers.hpp"

namespace warpmark {
namespace {

constexpr double kTie = 1.01;

std::string factor_text(double speedup) { return rounded_text(std::max(speedup, 1 / speedup), 3) + "x"; }

std::string speedup_text(double speedup) {
  if (std::max(speedup, 1 / speedup) < kTie) return "the same";
  return factor_text(speedup) + (speedup > 1 ? " faster" : " slower");
}

/// As in `3.50x to 3.62x faster`.
std::string speedups_text(const std::vector<double>& speedups) {
  const auto [least, most] = std::ranges::minmax(speedups);
  if (speedup_text(least) == speedup_text(most)) return speedup_text(least);
  if (least >= kTie) return factor_text(least) + " to " + speedup_text(most);
  if (most <= 1 / kTie) return factor_text(most) + " to " + speedup_text(least);
  return "from " + speedup_text(least) + " to " + speedup_text(most);
}

}  // namespace

std::string Lesson::add(const PlannedRow& planned, const ResultRow& row) {
  const std::string& name = planned.spec->name;
  const bool is_median = row.run.aggregate_name == "median";
  if (row.is_aggregate() && !is_median && row.run.aggregate_name != "mean") return "";
  const double seconds = row.real_time() / benchmark::GetTimeUnitMultiplier(row.run.time_unit);

  auto& [its_plan, depends_on, repetitions] = rows_[name];
  its_plan = &planned;
  depends_on = row.depends_on;
  if (is_median) repetitions.clear();  // Only the aggregates may have come here.
  repetitions["real_time"].push_back(seconds);
  repetitions["iterations"].push_back(static_cast<double>(row.operations));
  for (const auto& [counter, figure] : row.run.counters) repetitions[counter].push_back(figure.value);

  const std::string& baseline = baselines_.try_emplace(planned.job, name).first->second;
  if (!planned.has_rival) return "";
  return baseline == name ? "baseline" : speedup_text(seconds_of(baseline) / seconds);
}

void Lesson::print(Screen& screen, const Site& site) const {
  if (rows_.items.empty()) return;
  if (!family_.explanation.empty()) {
    screen.line();
    screen.wrapped("", family_.name + ": " + family_.explanation, 0);
  }
  print_variants(screen);
  print_claims(screen, site);
  if (family_.code.file.empty()) return;
  screen.line();
  screen.wrapped("",
                 concat("The code is in ", family_.code.file, ", and --show_code=", family_.name,
                        " prints the lines that matter."),
                 0);
}

std::optional<RowFigures> Lesson::figures_of(const std::string& name) const {
  const Timed* const row = rows_.find(name);
  if (row == nullptr) return std::nullopt;
  RowFigures figures{row->depends_on, {}};
  for (auto [metric, values] : row->repetitions) {
    std::ranges::sort(values);
    figures.metrics[metric] = std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
  }
  return figures;
}

double Lesson::seconds_of(const std::string& name) const { return figures_of(name)->metrics.at("real_time"); }

void Lesson::print_variants(Screen& screen) const {
  Groups<Groups<std::vector<double>>> speedups;  // By the baseline's variant, and then by their own.
  std::size_t widest = 0;
  for (const auto& [name, row] : rows_.items) {
    const std::string& baseline = baselines_.at(row.planned->job);
    const std::string& variant = row.planned->spec->variant;
    if (baseline == name) continue;
    speedups[rows_.find(baseline)->planned->tuned_variant][variant].push_back(seconds_of(baseline) / seconds_of(name));
    widest = std::max(widest, variant.size());
  }
  if (!speedups.items.empty()) screen.line();
  for (const auto& [baseline, variants] : speedups.items) {
    screen.line("Against " + baseline + ":");
    for (const auto& [variant, ratios] : variants.items)
      screen.wrapped(concat("  ", variant, std::string(widest + 2 - variant.size(), ' ')), speedups_text(ratios), 4);
  }
}

void Lesson::print_claims(Screen& screen, const Site& site) const {
  constexpr std::array kInks{Ink::kGreen, Ink::kYellow, Ink::kRed, Ink::kYellow, Ink::kPlain};
  constexpr std::size_t kVerdictWidth = 22;
  std::size_t unmeasured = 0;
  bool is_first = true;
  for (const Claim& declared : family_.claims) {
    const StatedClaim claim = stated(declared);
    const Judgement judgement = judge_claim(
        claim, [&](const std::string& name) { return figures_of(name); }, site);
    unmeasured += judgement.value ? 0 : 1;
    if (!judgement.value || judgement.standing == Standing::kOtherCards) continue;
    if (std::exchange(is_first, false)) {
      screen.line();
      screen.line("What is taught, on this machine:");
    }
    std::string verdict = concat("  ", name_of(judgement.standing));
    verdict.resize(kVerdictWidth, ' ');
    screen.wrapped(verdict, claim.taught, kVerdictWidth, kInks[static_cast<std::size_t>(judgement.standing)]);
    screen.wrapped(std::string(kVerdictWidth, ' '), "(" + evidence_text(claim, judgement) + ")", kVerdictWidth);
  }
  if (is_first || unmeasured == 0) return;
  screen.wrapped("  ", concat(unmeasured, " more could not be judged, for lack of a row or of --hardware_counters."),
                 2);
}

}  // namespace warpmark
