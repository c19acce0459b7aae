#include "results/claims.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include "results/clocks.hpp"
#include "results/noise.hpp"

namespace warpmark {
namespace {

/// Between two rows of one process. A count is the same in every run, and a time is not.
double noise_of(const Row& row, const std::string& metric, const Run& run) {
  if (!Metric(metric).follows_time() && metric != "cycles") return 0;
  const double operations = row.centre("iterations").value_or(1);
  const double of_a_sample = operations / std::max(row.centre("samples").value_or(operations), 1.0);
  const Machines here{.are_same = true, .are_virtual = run.is_virtual(), .have_other_cards = run.is_on_other_card()};
  return std::hypot(noise_floor(row, here, of_a_sample).value_or(0), own_noise(row).value_or(0));
}

/// `rows` are the claim's row, and the one that it is divided by if there is one.
void judge(JudgedClaim& judged, std::vector<Row> rows, const Run& run) {
  const StatedClaim& claim = judged.claim;
  const bool is_by_events = keep_to_one_clock({&rows.front(), &rows.back()}) && Metric(claim.metric).follows_time();
  const Row* const row = rows.data();
  const Row* const over = rows.size() > 1 ? &rows[1] : nullptr;
  const std::string metric = claim.metric == "real_time" ? kBestTime : claim.metric;
  const double value = row->centre(metric).value_or(NAN) / (over == nullptr ? 1 : over->centre(metric).value_or(NAN));
  if (!std::isfinite(value)) return;
  std::vector<std::string> caveats;
  if (is_by_events) caveats.emplace_back("by real_time, since one of the rows has no kernel_time");
  const double noise_over = over == nullptr ? 0 : noise_of(*over, claim.metric, run);
  double noise = std::hypot(noise_of(*row, claim.metric, run), noise_over);
  const auto warned = std::ranges::find_if(rows, [](const Row& each) { return !each.warning.empty(); });
  if (warned != rows.end() && Metric(claim.metric).follows_time()) {
    constexpr double kWhenWarned = 0.06;  // So far do throttled rows move between two runs on an H100.
    noise = std::max(noise, kWhenWarned);
    caveats.push_back("warning: " + warned->warning);
  }
  if (claim.judges_host && run.is_virtual())
    caveats.emplace_back("this run is in a virtual machine, which may be what decides it");
  const bool is_for_this_card = claim.cards.empty() || claim.cards == run.about("gpu_class");
  judged.value = value;
  judged.standing = is_for_this_card ? standing_of(claim, value, noise) : Standing::kOtherCards;
  judged.caveat = fmt::format("{}", fmt::join(caveats, "; "));
}

}  // namespace

const char* name_of(Standing standing) {
  constexpr std::array kNames{"holds",           "weaker than taught", "does not hold", "too close to call",
                              "for other cards", "not measured"};
  return kNames[static_cast<std::size_t>(standing)];
}

Standing standing_of(const StatedClaim& claim, double value, double noise) {
  const double an_effect = 1 + std::max(0.02, 2 * noise);
  const auto exactly = [&](double figure) {
    const bool above = claim.high && figure > *claim.high;
    if (figure >= claim.low && !above) return Standing::kHolds;
    const double a_quarter = std::pow(above ? *claim.high : claim.low, 0.25);
    const bool same_direction =
        above ? figure < std::min(1 / an_effect, a_quarter) : figure > std::max(an_effect, a_quarter);
    return !claim.over.empty() && same_direction ? Standing::kWeaker : Standing::kDoesNotHold;
  };
  const double least = value / (1 + noise);
  const double most = value * (1 + noise);
  // Outside the range for certain, it gets the milder of the two ways to miss.
  if (most < claim.low || (claim.high && least > *claim.high)) return std::min(exactly(least), exactly(most));
  return exactly(least) == Standing::kHolds && exactly(most) == Standing::kHolds ? Standing::kHolds
                                                                                 : Standing::kTooClose;
}

std::vector<JudgedClaim> judge_claims(const Run& run, const Pattern& filter) {
  std::unordered_map<std::string, const Row*> rows;
  for (const Row& row : run.rows) rows[row.name] = &row;
  std::vector<JudgedClaim> judged;
  for (const StatedFamily& family : run.families) {
    for (const StatedClaim& claim : family.claims) {
      if (!filter.matches(claim.row) && (claim.over.empty() || !filter.matches(claim.over))) continue;
      judged.push_back({family.name, claim});
      if (!rows.contains(claim.row) || (!claim.over.empty() && !rows.contains(claim.over))) continue;
      std::vector<Row> copies{*rows.at(claim.row)};
      if (!claim.over.empty()) copies.push_back(*rows.at(claim.over));
      judge(judged.back(), std::move(copies), run);
    }
  }
  return judged;
}

std::string figure_text(const StatedClaim& claim, double value) {
  if (!claim.over.empty()) return number_text(value) + "×";
  const Metric metric(claim.metric);
  std::string text = metric.text(value);
  if (text != number_text(value)) return text;
  return text + (metric.words.starts_with('%') ? "" : " ") + metric.words;
}

std::string range_text(const StatedClaim& claim) {
  if (!claim.high) return figure_text(claim, claim.low) + " or more";
  const bool same_unit = figure_text(claim, claim.low).ends_with(" " + Metric(claim.metric).words);
  const std::string low = same_unit ? number_text(claim.low) : figure_text(claim, claim.low);
  return (claim.low == 0 ? "up" : low) + " to " + figure_text(claim, *claim.high);
}

std::string evidence_text(const JudgedClaim& judged) {
  const StatedClaim& claim = judged.claim;
  std::string text = judged.value ? "measured " + figure_text(claim, *judged.value) + "; " : "";
  text += (claim.range_is_taught.value_or(false) ? "taught as " : "we read it as ") + range_text(claim);
  for (const std::string& more : {claim.era, judged.caveat}) text += more.empty() ? "" : "; " + more;
  return text;
}

}  // namespace warpmark
