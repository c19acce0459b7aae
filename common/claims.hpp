// Whether something that is taught holds in a run.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <string>

#include "common/figures.hpp"
#include "common/noise.hpp"

namespace warpmark {

/// That `metric` of `row`, divided by that of `over` if there is one, lies from `low` to `high`. As a result file has
/// it.
struct StatedClaim {
  std::string taught;
  std::string row;
  std::string over;
  std::string metric;
  double low = 0;
  std::optional<double> high;
  std::string era{};
  std::optional<bool> range_is_taught{};  ///< Files of release 1.0 do not say.
  std::string cards{};                    ///< `consumer` or `data_centre`, if it was taught for those alone.
  bool judges_host = false;
};

enum class Standing { kHolds, kWeaker, kDoesNotHold, kTooClose, kOtherCards, kNotMeasured };

inline const char* name_of(Standing standing) {
  constexpr std::array kNames{"holds",           "weaker than taught", "does not hold", "too close to call",
                              "for other cards", "not measured"};
  return kNames[static_cast<std::size_t>(standing)];
}

/// `noise` is the share by which another run may differ. A ratio that misses its range, but is clear of 1 on the side
/// of that range, and a quarter of the way there, is weaker than taught.
inline Standing standing_of(const StatedClaim& claim, double value, double noise = 0) {
  const double an_effect = 1 + std::max(0.02, 2 * noise);
  const auto exactly = [&](double figure) {
    const bool above = claim.high && figure > *claim.high;
    if (figure >= claim.low && !above) return Standing::kHolds;
    const double a_quarter = std::pow(above ? *claim.high : claim.low, 0.25);
    const bool same_direction =
        above ? figure < std::min(1 / an_effect, a_quarter) : figure > std::max(an_effect, a_quarter);
    return !claim.over.empty() && same_direction ? Standing::kWeaker : Standing::kDoesNotHold;
  };
  const Standing standing = exactly(value);
  const double least = value / (1 + noise);
  const double most = value * (1 + noise);
  const bool spans_range = least < claim.low && most >= claim.low;
  return spans_range || exactly(least) != standing || exactly(most) != standing ? Standing::kTooClose : standing;
}

/// What a claim needs to know about a row.
struct RowFigures {
  std::string depends_on;
  std::map<std::string, double> metrics;  ///< With `real_time` in seconds.

  [[nodiscard]] double get(const std::string& metric, double otherwise) const {
    const auto found = metrics.find(metric);
    return found == metrics.end() ? otherwise : found->second;
  }

  /// A count is the same in every run, and a time is not.
  [[nodiscard]] double noise_of(const std::string& metric) const {
    if (!follows_time(metric) && metric != "cycles") return 0;
    const double samples = get("samples", get("iterations", 1));
    const double sample_seconds = get("real_time", 0) * get("iterations", 1) / std::max(samples, 1.0);
    return std::hypot(noise_floor(depends_on, sample_seconds, true).value_or(0),
                      own_noise(get("noise_pct", 0), samples));
  }
};

/// From the run's context.
struct Site {
  std::string gpu_class;
  bool is_virtual = false;
};

struct Judgement {
  std::optional<double> value{};
  Standing standing = Standing::kNotMeasured;
  std::string caveat{};
};

/// `figures_of(name)` gives an `std::optional<RowFigures>`.
template <typename FiguresOf>
Judgement judge_claim(const StatedClaim& claim, const FiguresOf& figures_of, const Site& site) {
  const std::optional<RowFigures> row = figures_of(claim.row);
  const std::optional<RowFigures> over =
      claim.over.empty() ? RowFigures{"", {{claim.metric, 1}}} : figures_of(claim.over);
  const double value = row && over ? row->get(claim.metric, NAN) / over->get(claim.metric, NAN) : NAN;
  if (!std::isfinite(value)) return {};
  if (!claim.cards.empty() && claim.cards != site.gpu_class) return {value, Standing::kOtherCards};
  return {value, standing_of(claim, value, std::hypot(row->noise_of(claim.metric), over->noise_of(claim.metric))),
          claim.judges_host && site.is_virtual ? "this run is in a virtual machine, which may be what decides it" : ""};
}

/// As in `9.45×` or `685 cycles`.
inline std::string figure_text(const StatedClaim& claim, double value) {
  if (!claim.over.empty()) return number_text(value) + "×";
  std::string text = metric_text(claim.metric, value);
  if (text != number_text(value)) return text;
  const std::string unit = in_words(claim.metric);
  return text + (unit.starts_with('%') ? "" : " ") + unit;
}

inline std::string range_text(const StatedClaim& claim) {
  if (!claim.high) return figure_text(claim, claim.low) + " or more";
  const bool same_unit = figure_text(claim, claim.low).ends_with(" " + in_words(claim.metric));
  const std::string low = same_unit ? number_text(claim.low) : figure_text(claim, claim.low);
  return (claim.low == 0 ? "up" : low) + " to " + figure_text(claim, *claim.high);
}

/// As in `measured 9.45×; taught 12× or more; Tesla, 2006 to 2010`.
inline std::string evidence_text(const StatedClaim& claim, const Judgement& judgement) {
  std::string text = judgement.value ? "measured " + figure_text(claim, *judgement.value) + "; " : "";
  text += (claim.range_is_taught.value_or(false) ? "taught as " : "we read it as ") + range_text(claim);
  for (const std::string& more : {claim.era, judgement.caveat}) text += more.empty() ? "" : "; " + more;
  return text;
}

}  // namespace warpmark
