#include "bench/health/checks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include <warpmark/axis_values.hpp>

namespace warpmark::health {
namespace {

constexpr double kOnCard = 0.07;
constexpr double kAcrossLink = 0.4;  // The host and its other guests have their say.

bool has(const std::string& text, const char* words) { return text.find(words) != std::string::npos; }

std::optional<Band> share_of(double nominal, double low, double high, const char* what) {
  if (nominal <= 0) return std::nullopt;
  return Band{low * nominal, high * nominal, fmt::format("{:.0f} to {:.0f}% of {}", 100 * low, 100 * high, what)};
}

/// What `mma` does in a multiprocessor's cycle, in half with sums in float. 0 if that is not known.
double tensor_flops_per_cycle(const Facts& card) {
  for (const char* cut_down : {" A10G", " H20", " L2", " L20", " L40"}) {
    if (card.model.ends_with(cut_down) || has(card.model, concat(cut_down, "-").c_str())) return 0;
  }
  if (card.capability == 80) return 2048;
  if (card.capability == 90) return 2500;  // Its full 4,096 need wgmma.
  if (card.capability == 75 && !has(card.model, "RTX") && !card.model.ends_with("T4"))
    return 0;  // It has no tensor cores.
  const bool is_small =
      card.capability == 75 || card.capability == 86 || card.capability == 89 || card.capability == 120;
  if (!is_small) return 0;
  return has(card.model, "GeForce") ? 512 : 1024;
}

const Row* row_of(const Run& run, const std::string& name) {
  const auto found = std::ranges::find(run.rows, name + "/manual_time", &Row::name);
  return found == run.rows.end() ? nullptr : &*found;
}

std::optional<Band> band_for(const Check& check, const std::string& model, const KnownFigures& known) {
  if (check.spread == 0 || !known.contains(model) || !known.at(model).contains(check.name)) return check.nominal;
  const std::vector<double>& figures = known.at(model).at(check.name);
  const double median = median_of(figures);
  return Band{(1 - check.spread) * median, (1 + check.spread) * median,
              fmt::format("±{:.0f}% of {} {} of this model", 100 * check.spread, figures.size(),
                          figures.size() == 1 ? "run" : "runs")};
}

HealthCheck outcome_of(const Check& check, const std::optional<Band>& band, const Row* row) {
  HealthCheck outcome{check.name, check.metric, row == nullptr ? std::nullopt : row->centre(check.metric), band};
  if (!outcome.figure) {
    outcome.verdict = row != nullptr && row->status == Status::kFailed ? Health::kWrong : Health::kNotChecked;
    outcome.problem = row == nullptr ? "its row did not run" : row->message;
  } else if (!band) {
    outcome.verdict = Health::kNoBand;
  } else {
    const bool is_time = Metric(check.metric).unit == Metric::Unit::kSeconds;
    outcome.verdict =
        (is_time ? *outcome.figure > band->high : *outcome.figure < band->low) ? Health::kSlow : Health::kFine;
  }
  return outcome;
}

/// A process that came after the check had begun is seen only by the rows.
bool met_another_process(const Run& run) {
  return std::ranges::any_of(run.rows, [](const Row& row) { return has(row.warning, kCardIsShared); });
}

std::vector<std::string> causes_in(const Facts& card, const std::vector<HealthCheck>& checks, bool had_company) {
  const Condition& now = card.condition;
  std::vector<std::string> causes;
  if (now.memory_errors > 0U) causes.emplace_back("its memory has had errors that could not be corrected");
  if (had_company || now.processes > 0 || now.busy_pct > 10) causes.emplace_back(kCardIsShared);
  if (!now.slowdown.empty()) causes.push_back("it lowers its clock because of " + now.slowdown);
  if (now.power_limit > 0 && now.power_limit < 0.98 * now.usual_power_limit)
    causes.push_back(
        fmt::format("its power limit is lowered to {:.0f} W, from {:.0f}", now.power_limit, now.usual_power_limit));
  if (now.lanes > 0 && now.lanes < now.most_lanes)
    causes.push_back(fmt::format("its link has {} of {} lanes", now.lanes, now.most_lanes));
  if (now.generation > 0 && now.generation < now.newest_generation)
    causes.push_back(
        fmt::format("its link is PCIe {}, and the card could do {}", now.generation, now.newest_generation));
  if (has(card.model, "MIG")) causes.emplace_back("it is a MIG slice, and is judged as a slice, not as the whole card");
  if (std::ranges::find(checks, kSlowestCheck, &HealthCheck::name)->verdict == Health::kSlow)
    causes.emplace_back("one multiprocessor is slower than the others");
  return causes;
}

/// The lowest of its figures on the card, as a share of the median of its model.
std::pair<double, std::string> against_neighbours(const CardHealth& card, const std::vector<CardHealth>& cards) {
  std::pair<double, std::string> lowest{1, ""};
  for (std::size_t n = 0; n < card.checks.size(); ++n) {
    const HealthCheck& check = card.checks[n];
    if (!(check.figure > 0) || !Metric(check.metric).higher_is_better || is_of_link(check.name)) continue;
    std::vector<double> figures;
    for (const CardHealth& other : cards) {
      if (other.model == card.model && n < other.checks.size() && other.checks[n].figure)
        figures.push_back(*other.checks[n].figure);
    }
    lowest = std::min(lowest, {*check.figure / median_of(figures), check.name});
  }
  return lowest;
}

}  // namespace

std::string l2_size(const Facts& card) {
  return detail::size_label(std::clamp(std::bit_floor(card.l2_bytes / 2), 256 * kKiB, 4 * kMiB));
}

std::vector<Check> checks_for(const Facts& card, const Run& burst) {
  // A card that lives on the power of its slot cannot hold its nominal clock under load.
  const bool is_frugal = card.condition.usual_power_limit > 0 && card.condition.usual_power_limit <= 75;
  const double least = is_frugal ? 0.4 : 0.7;
  const double tensor_flops = tensor_flops_per_cycle(card) * card.cycles_per_second;
  const auto link = share_of(link_rate(card.condition.newest_generation, card.condition.most_lanes), 0.6, 1,
                             "the card's fastest link");
  const std::string tensor_row = "TensorCores<half>/Mma";
  const Row* const in_a_burst = row_of(burst, tensor_row);
  const double burst_flops = in_a_burst == nullptr ? 0 : in_a_burst->centre("flops_per_second").value_or(0);
  // Processes take short turns on a card. Only a kernel of several milliseconds shows what the others take.
  const std::string long_row = "LoadBalance<float>/Blocks";
  return {
      {"DRAM", "Bandwidth<float>/Kernel/op:copy/size:1GiB/width:16", "bytes_per_second",
       share_of(card.dram_rate, 0.65, 1, "its nominal rate"), kOnCard},
      {"L2", "Bandwidth<float>/Kernel/op:read/size:" + l2_size(card) + "/width:16", "bytes_per_second",
       share_of(64 * card.cycles_per_second, 0.15, 1, "64 bytes a cycle"), kOnCard},
      {"arithmetic", long_row, "flops_per_second", share_of(card.float_flops, least, 1.2, "its nominal rate"), kOnCard},
      {"tensor cores", tensor_row, "flops_per_second", share_of(tensor_flops, least, 1.2, "its nominal rate"), kOnCard},
      {"sustained load", tensor_row, "flops_per_second", share_of(burst_flops, least, 1.1, "its rate in a burst"), 0.1,
       true},
      {kSlowestCheck, long_row, "slowest_share_pct", Band{85, 100, "the share of the median one"}},
      {"link to the card", "HostCopy/Pinned/op:to_device/size:256MiB", "bytes_per_second", link, kAcrossLink},
      {"link to the host", "HostCopy/Pinned/op:to_host/size:256MiB", "bytes_per_second", link, kAcrossLink},
      {"launch", "Launch/Queued/kernel:tiny/clock:events", "real_time", Band{0, 20e-6, "the same for any host"}}};
}

CardHealth judge(const Facts& card, const KnownFigures& known, const Run& burst, const Run& sustained) {
  CardHealth health{card.model, ""};
  for (const Check& check : checks_for(card, burst))
    health.checks.push_back(outcome_of(check, band_for(check, card.model, known),
                                       row_of(check.is_sustained ? sustained : burst, check.row)));
  if (const auto errors = card.condition.memory_errors) {
    health.checks.push_back({"memory errors", "errors", static_cast<double>(*errors),
                             Band{0, 0, "the card's own count"}, *errors > 0 ? Health::kWrong : Health::kFine});
  }
  health.causes = causes_in(card, health.checks, met_another_process(burst) || met_another_process(sustained));
  // A card whose nominal figures are not all known can still be fine in the rest.
  const Health worst = std::ranges::min_element(health.checks, {}, &HealthCheck::verdict)->verdict;
  health.verdict = worst == Health::kNoBand ? Health::kFine : worst;
  return health;
}

void put_odd_ones_first(std::vector<CardHealth>& cards) {
  std::multimap<std::pair<Health, double>, CardHealth> ordered;
  for (CardHealth card : cards) {
    const auto [share, check] = against_neighbours(card, cards);
    if (share < 1 - kOnCard)
      card.causes.push_back(fmt::format("{} is at {:.0f}% of the median card here", check, 100 * share));
    if (share < 1 - 2 * kOnCard) card.verdict = std::min(card.verdict, Health::kSlow);
    ordered.emplace(std::pair(card.verdict, share), std::move(card));
  }
  cards.clear();
  for (auto& [place, card] : ordered) cards.push_back(std::move(card));
}

void require_sound(const KnownFigures& known, const std::string& file) {
  constexpr double kSlowestRate = 1e8;  // Far under any card's, and far over a figure in GB/s or GFLOP/s.
  constexpr double kFastestRate = 1e18;
  std::vector<std::string> names;
  for (const Check& check : checks_for({})) {
    if (check.spread > 0) names.push_back(check.name);
  }
  for (const auto& [model, checks] : known) {
    if (model.empty()) throw InputError(file + ": a model has no name");
    for (const auto& [check, figures] : checks) {
      if (std::ranges::count(names, check) == 0)
        throw InputError(
            fmt::format("{}: '{}' of '{}' is none of the checks: {}", file, check, model, fmt::join(names, ", ")));
      if (figures.empty() || std::ranges::min(figures) < kSlowestRate || std::ranges::max(figures) > kFastestRate)
        throw InputError(
            fmt::format("{}: '{}' of '{}' needs figures in bytes or flops a second, such as 3e12", file, check, model));
    }
  }
}

void add_figures(const CardHealth& card, KnownFigures& known) {
  if (card.verdict != Health::kFine)
    throw InputError(fmt::format("the card in {} is {}, so it sets no example", card.place, name_of(card.verdict)));
  if (!card.causes.empty())
    throw InputError(fmt::format("the card in {} sets no example, as {}", card.place, card.causes[0]));
  for (const Check& check : checks_for({})) {
    if (check.spread == 0) continue;
    const auto found = std::ranges::find(card.checks, check.name, &HealthCheck::name);
    if (found == card.checks.end() || !found->figure || found->verdict < Health::kNoBand)
      throw InputError(
          fmt::format("the card in {} sets no example, as it has no good figure for '{}'", card.place, check.name));
    std::vector<double>& figures = known[card.model][check.name];
    if (std::ranges::count(figures, *found->figure) == 0) figures.push_back(*found->figure);  // A run counts once.
  }
}

}  // namespace warpmark::health
