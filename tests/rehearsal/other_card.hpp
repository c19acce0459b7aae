// The card that the one at hand pretends to be. WARPMARK_REHEARSE names it, and perhaps what ails it: `A100,heat`.
#pragma once

#include <string>

#include <warpmark/detail/card_spec.hpp>

namespace warpmark::rehearsal {

struct OtherCard {
  std::string name;
  int capability = 0;
  int multiprocessors = 0;
  int clock_khz = 0;
  std::size_t memory_bytes = 0;
  std::size_t persisting_l2_bytes = 0;
  double event_tick_seconds = 0;
  unsigned watts = 0;
  unsigned link_generation = 0;
  unsigned link_lanes = 0;
  bool has_ecc = false;
  bool is_under_wsl = false;  ///< Then it has no counters, and NVML knows little.
  CardSpec spec{};

  [[nodiscard]] std::size_t shared_bytes_per_block() const {
    return spec.shared_bytes_per_multiprocessor - (capability >= 80 ? kKiB : 0);
  }
};

/// Ends the program if the variable names none that is known.
const OtherCard& other_card();

/// One of `few_lanes`, `old_link`, `low_power`, `heat`, `brake`, `memory_errors`, `bad_row`, `busy`, `slice` and
/// `slow`.
bool ails(const std::string& ailment);

}  // namespace warpmark::rehearsal
