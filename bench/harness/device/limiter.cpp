#include "bench/harness/device/limiter.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <warpmark/text.hpp>

namespace warpmark {
namespace {

struct Unit {
  const char* name;
  const char* limiter;
  const char* metric;
  double cycles_each = 0;  ///< What one of the metric takes, where we have measured it. Otherwise CUPTI gives the peak.
};

constexpr const char* kDramBytes = "dram__bytes.sum";
constexpr const char* kWavefronts = "l1tex__data_pipe_lsu_wavefronts.sum";
constexpr double kCyclesPerConstantRequest = 2;  // By ConstantBroadcast on an H100.
// Only the FMA pipe's heavy half multiplies integers, so the whole pipe can be full at 50%.
constexpr std::array kUnits{Unit{"DRAM", "DRAM", kDramBytes},
                            Unit{"L2", "L2", "lts__t_sectors.sum"},
                            Unit{"L1", "L1", kWavefronts},
                            Unit{"the texture unit", "L1", "l1tex__data_pipe_tex_wavefronts.sum"},
                            Unit{"the texture filter", "L1", "l1tex__f_wavefronts.sum"},
                            Unit{"the constant cache", "L1", "idc__requests.sum", kCyclesPerConstantRequest},
                            Unit{"the FMA pipe", "arithmetic", "sm__pipe_fma_cycles_active.sum"},
                            Unit{"the FMA pipe's heavy half", "arithmetic", "sm__pipe_fmaheavy_cycles_active.sum"},
                            Unit{"the FP16 pipe", "arithmetic", "sm__inst_executed_pipe_fp16.sum"},
                            Unit{"the integer pipe", "arithmetic", "sm__pipe_alu_cycles_active.sum"},
                            Unit{"the FP64 pipe", "arithmetic", "sm__pipe_fp64_cycles_active.sum"},
                            Unit{"the special-function unit", "arithmetic", "sm__inst_executed_pipe_xu.sum"},
                            Unit{"instruction issue", "arithmetic", "sm__inst_issued.sum"},
                            Unit{"the tensor pipe", "tensor cores", "sm__pipe_tensor_cycles_active.sum"}};
constexpr const char* kSharedWavefronts = "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum";
constexpr const char* kActiveCycles = "sm__cycles_active.sum";
constexpr Unit kMultiprocessors{"the multiprocessors", "launch", kActiveCycles};
constexpr const char* kCyclesPerSecond = "sm__cycles_elapsed.avg.per_second";
constexpr const char* kBlocks = "sm__ctas_launched.sum";

struct Stall {
  const char* name;
  const char* waits_for;
};

constexpr std::array kStalls{
    Stall{"long_scoreboard", "loads from global memory or textures"},
    Stall{"short_scoreboard", "shared memory, constants or special functions"},
    Stall{"lg_throttle", "room in the queue to global memory"},
    Stall{"mio_throttle", "room in the queue to shared memory, constants or special functions"},
    Stall{"tex_throttle", "room in the queue to the texture unit"},
    Stall{"math_pipe_throttle", "a free arithmetic pipe"},
    Stall{"wait", "the result of the instruction before"},
    Stall{"barrier", "a barrier"},
    Stall{"no_instruction", "the instruction cache"},
    Stall{"not_selected", "their turn"}};

std::string metric_of(const Stall& stall) { return concat("smsp__warps_issue_stalled_", stall.name, ".sum"); }
std::string peak_of(const std::string& metric) { return metric + ".peak_sustained_elapsed.per_second"; }

/// 0 for a metric that the chip lacks.
double value_of(const MetricValues& metrics, const std::string& name) {
  const auto found = metrics.find(name);
  return found == metrics.end() || !std::isfinite(found->second) ? 0 : found->second;
}

/// A counted run, and what the card could have done in its time.
struct Load {
  const MetricValues& counts;
  const MetricValues& peaks;
  double seconds;

  // Over the row's own time: CUPTI's percentages are of its whole range, which includes its own overhead.
  [[nodiscard]] double busy_pct(const Unit& unit) const {
    const double per_second = unit.cycles_each > 0 ? value_of(peaks, peak_of(kActiveCycles)) / unit.cycles_each
                                                   : value_of(peaks, peak_of(unit.metric));
    const double peak = per_second * seconds;
    return peak > 0 ? std::min(100 * value_of(counts, unit.metric) / peak, 100.0) : 0;
  }

  /// The multiprocessors are mostly idle, and not because a few blocks run for long.
  [[nodiscard]] bool waits_for_launches() const {
    constexpr double kShortBlockSeconds = 5e-6;  // About two launches.
    const double cycles_per_block = value_of(counts, kActiveCycles) / value_of(counts, kBlocks);
    return busy_pct(kMultiprocessors) < 50 && cycles_per_block < kShortBlockSeconds * value_of(peaks, kCyclesPerSecond);
  }
};

}  // namespace

std::vector<std::string> limiter_metrics() {
  std::vector<std::string> names{kSharedWavefronts, kActiveCycles, peak_of(kActiveCycles), kCyclesPerSecond, kBlocks};
  for (const Unit& unit : kUnits) {
    names.emplace_back(unit.metric);
    if (unit.cycles_each == 0) names.push_back(peak_of(unit.metric));
  }
  for (const Stall& stall : kStalls) names.push_back(metric_of(stall));
  return names;
}

std::optional<Limiter> find_limiter(const MetricValues& counts, const MetricValues& peaks, double seconds) {
  constexpr double kSaturatedPct = 60;  // Where Nsight Compute stops blaming latency.
  if (value_of(counts, kBlocks) == 0) return std::nullopt;
  const Load load{counts, peaks, seconds};
  Unit unit = std::ranges::max(kUnits, {}, [&](const Unit& each) { return load.busy_pct(each); });
  const Stall stall =
      std::ranges::max(kStalls, {}, [&](const Stall& each) { return value_of(counts, metric_of(each)); });
  // L1 and shared memory are one unit.
  if (unit.metric == kWavefronts && 2 * value_of(counts, kSharedWavefronts) > value_of(counts, unit.metric))
    unit = {"the pipe for shared memory and shuffles", "shared memory", kWavefronts};

  Limiter found{unit.limiter, unit.name, load.busy_pct(unit), stall.name, ""};
  std::string why = concat(unit.name, " is ", std::lround(found.busy_pct), "% busy");
  if (found.busy_pct < kSaturatedPct && load.waits_for_launches()) {
    found.name = "launch";
    why = "the kernels are so short that the card is mostly idle";
  } else if (found.busy_pct < kSaturatedPct) {
    found.name = "latency";
    why = concat("no unit is over ", std::ceil(found.busy_pct), "% busy, and warps mostly wait for ", stall.waits_for);
    if (!counts.contains(kDramBytes)) why += " (or by DRAM, whose bytes this chip cannot count)";
  }
  found.sentence = concat("limited by ", found.name, ": ", why);
  return found;
}

}  // namespace warpmark
