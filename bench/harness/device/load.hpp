// How a run has loaded the card, from the card's metrics.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/harness/device/cupti_session.hpp"

namespace warpmark {

enum class UnitKind { kDram, kL2, kL1, kShared, kTexture, kConstant, kArithmetic, kTensor };

struct Load {
  UnitKind kind = UnitKind::kDram;  ///< Of the busiest unit.
  std::string unit{};
  double busy_pct = 0;         ///< Over the whole card and the whole run.
  double l2_requests_pct = 0;  ///< The reads that the multiprocessors ask L2 for, against the most that they can.

  std::string stall{};  ///< What warps wait for most, by Nsight Compute's name for it.
  std::string waits_for{};
  double stall_share = 0;  ///< Of all waiting.

  double mean_active = 1;  ///< The share of the time in which a multiprocessor holds a warp.
  double most_active = 1;  ///< The same for the one that does so longest.
  double block_seconds = 0;
  double blocks_each = 0;  ///< For each multiprocessor.

  double lanes = 32;             ///< At work in an instruction.
  double conflicts = 0;          ///< Extra passes for each access to shared memory.
  double scattered_sectors = 0;  ///< For each request of the loads or of the stores, whichever move more sectors.
  double other_sectors = 0;      ///< The same for the other of the two.
  double atomic_share = 0;       ///< Of the requests to global memory.
  double local_share = 0;        ///< Of the bytes that loads and stores move to local and global memory.
  double dram_excess = 0;        ///< DRAM's bytes over those that the job needs. 0 if either is not known.
  bool sees_dram = true;
};

/// Those that it needs beside `hardware_metrics`.
std::vector<std::string> load_metrics();

/// `seconds` is the measured time of the run that gave the `counts`. None if it started no kernel.
/// The `peaks` are the same metrics over a long run: around a short one the card idles, and its clock reads too low.
std::optional<Load> load_of(const MetricValues& counts, const MetricValues& peaks, double seconds, double needed_bytes);

}  // namespace warpmark
