// What `--health` looks at, and what it expects. Each check is a row of the suite, so its result is checked too.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/harness/device/monitor.hpp"
#include "results/run.hpp"

namespace warpmark::health {

/// What the card says of itself.
struct Facts {
  std::string model{};
  int capability = 0;
  double cycles_per_second = 0;  ///< Of all multiprocessors together, at the nominal clock.
  double float_flops = 0;        ///< Nominal, as the next is. 0 if it is not known.
  double dram_rate = 0;
  std::size_t l2_bytes = 0;
  Condition condition{};
};

/// By the model and then the check: the figures of cards that were known to be healthy.
using KnownFigures = std::map<std::string, std::map<std::string, std::vector<double>>>;

struct Check {
  std::string name;
  std::string row;
  std::string metric;
  std::optional<Band> nominal;
  /// How far a healthy card's figure may be from the median of the known ones. 0 if known figures are of no use.
  double spread = 0;
  bool is_sustained = false;
};

inline bool is_of_link(const std::string& check) { return check.starts_with("link"); }

inline constexpr const char* kSlowestCheck = "slowest multiprocessor";

/// `burst` has the rows that ran in bursts, once they have.
std::vector<Check> checks_for(const Facts& card, const Run& burst = {});

/// The size of the array that L2 is to hold, as it stands in a row's name.
std::string l2_size(const Facts& card);

/// Each run is empty if it could not be made.
CardHealth judge(const Facts& card, const KnownFigures& known, const Run& burst, const Run& sustained);

/// The odd ones first: by their verdict, and then by how far they trail the others of their model. One that is in its
/// bands but well behind its neighbours gets that as a cause, and is slow if it is far behind.
void put_odd_ones_first(std::vector<CardHealth>& cards);

/// Throws `InputError` for a card that should not set an example.
void add_figures(const CardHealth& card, KnownFigures& known);

/// Throws `InputError` for an unknown check, or a figure that cannot be a card's.
void require_sound(const KnownFigures& known, const std::string& file);

}  // namespace warpmark::health
