#include "bench/harness/device/load.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <warpmark/text.hpp>

#include "bench/harness/device/hardware_counters.hpp"

namespace warpmark {
namespace {

struct Unit {
  const char* name;
  UnitKind kind;
  const char* metric;
  double cycles_each = 0;  ///< What one of the metric takes, where we have measured it. Otherwise CUPTI gives the peak.
};

constexpr const char* kDramBytes = "dram__bytes.sum";
constexpr const char* kWavefronts = "l1tex__data_pipe_lsu_wavefronts.sum";
constexpr double kCyclesPerConstantRequest = 2;  // By ConstantBroadcast on an H100.
constexpr double kCyclesPerL2Request = 2;        // Of a multiprocessor. By Texture's table on an H100.
// Only the FMA pipe's heavy half multiplies integers, so the whole pipe can be full at 50%.
constexpr std::array kUnits{
    Unit{"DRAM", UnitKind::kDram, kDramBytes},
    Unit{"L2", UnitKind::kL2, "lts__t_sectors.sum"},
    Unit{"L1", UnitKind::kL1, kWavefronts},
    Unit{"the texture unit", UnitKind::kTexture, "l1tex__data_pipe_tex_wavefronts.sum"},
    Unit{"the texture filter", UnitKind::kTexture, "l1tex__f_wavefronts.sum"},
    Unit{"the constant cache", UnitKind::kConstant, "idc__requests.sum", kCyclesPerConstantRequest},
    Unit{"the FMA pipe", UnitKind::kArithmetic, "sm__pipe_fma_cycles_active.sum"},
    Unit{"the FMA pipe's heavy half", UnitKind::kArithmetic, "sm__pipe_fmaheavy_cycles_active.sum"},
    Unit{"the FP16 pipe", UnitKind::kArithmetic, "sm__inst_executed_pipe_fp16.sum"},
    Unit{"the integer pipe", UnitKind::kArithmetic, "sm__pipe_alu_cycles_active.sum"},
    Unit{"the FP64 pipe", UnitKind::kArithmetic, "sm__pipe_fp64_cycles_active.sum"},
    Unit{"the special-function unit", UnitKind::kArithmetic, "sm__inst_executed_pipe_xu.sum"},
    Unit{"instruction issue", UnitKind::kArithmetic, "sm__inst_issued.sum"},
    Unit{"the tensor pipe", UnitKind::kTensor, "sm__pipe_tensor_cycles_active.sum"}};
constexpr const char* kSharedWavefronts = "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum";
constexpr const char* kActiveCycles = "sm__cycles_active.sum";
constexpr const char* kMostActiveCycles = "sm__cycles_active.max";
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
    Stall{"membar", "a memory fence"},
    Stall{"branch_resolving", "a branch"},
    Stall{"no_instruction", "the instruction cache"},
    Stall{"not_selected", "their turn"}};

std::string metric_of(const Stall& stall) { return concat("smsp__warps_issue_stalled_", stall.name, ".sum"); }
std::string peak_of(const std::string& metric) { return metric + ".peak_sustained_elapsed.per_second"; }

/// 0 for a metric that the chip lacks.
double value_of(const MetricValues& metrics, const std::string& name) {
  const auto found = metrics.find(name);
  return found == metrics.end() || !std::isfinite(found->second) ? 0 : found->second;
}

/// `what` is `requests` or `sectors`, and `operation` is `ld`, `st`, `red` or `atom`.
double in_global_memory(const MetricValues& counts, const char* what, const char* operation) {
  return value_of(counts, concat("l1tex__t_", what, "_pipe_lsu_mem_global_op_", operation, ".sum"));
}

double share_of(double part, double whole) { return whole > 0 ? part / whole : 0; }

}  // namespace

std::vector<std::string> load_metrics() {
  std::vector<std::string> names{kSharedWavefronts,      kActiveCycles,    kMostActiveCycles,
                                 peak_of(kActiveCycles), kCyclesPerSecond, kBlocks};
  for (const Unit& unit : kUnits) {
    names.emplace_back(unit.metric);
    if (unit.cycles_each == 0) names.push_back(peak_of(unit.metric));
  }
  for (const Stall& stall : kStalls) names.push_back(metric_of(stall));
  return names;
}

std::optional<Load> load_of(const MetricValues& counts, const MetricValues& peaks, double seconds,
                            double needed_bytes) {
  if (value_of(counts, kBlocks) == 0) return std::nullopt;
  // Over the row's own time: CUPTI's percentages are of its whole range, which includes its own overhead.
  const auto used = [&](const char* metric, double peak_per_second) {
    return std::min(share_of(value_of(counts, metric), peak_per_second * seconds), 1.0);
  };
  const double all_cycles = value_of(peaks, peak_of(kActiveCycles));
  const double clock = value_of(peaks, kCyclesPerSecond);
  const auto busy = [&](const Unit& unit) {
    return used(unit.metric,
                unit.cycles_each > 0 ? all_cycles / unit.cycles_each : value_of(peaks, peak_of(unit.metric)));
  };
  Unit unit = std::ranges::max(kUnits, {}, busy);
  // L1 and shared memory are one unit. The tensor cores read their operands through it, and it then keeps their pace.
  if (unit.metric == kWavefronts && 2 * value_of(counts, kSharedWavefronts) > value_of(counts, unit.metric)) {
    const Unit shared{"the pipe for shared memory and shuffles", UnitKind::kShared, kWavefronts};
    unit = busy(kUnits.back()) > 0.9 * busy(shared) ? kUnits.back() : shared;
  }

  const auto stalled = [&](const Stall& stall) { return value_of(counts, metric_of(stall)); };
  const Stall stall = std::ranges::max(kStalls, {}, stalled);
  double all_stalls = 0;
  for (const Stall& each : kStalls) all_stalls += stalled(each);

  const auto requests = [&](const char* operation) { return in_global_memory(counts, "requests", operation); };
  const auto sectors = [&](const char* operation) { return in_global_memory(counts, "sectors", operation); };
  const auto [larger, smaller] = sectors("st") > sectors("ld") ? std::pair("st", "ld") : std::pair("ld", "st");
  const double atomics = requests("red") + requests("atom");
  const MetricValues counters = hardware_counters(counts, 1);
  const double l2_reads = value_of(counters, "l2_read_requests");
  // Bulk copies do not pass L1, so they show only as reads of L2. A warp's widest load makes four of those.
  const double loads = std::max(requests("ld"), l2_reads / 4);
  const double local_sectors = value_of(counters, "local_memory_bytes") / 32;
  return Load{.kind = unit.kind,
              .unit = unit.name,
              .busy_pct = 100 * busy(unit),
              .l2_requests_pct = 100 * std::min(share_of(l2_reads * kCyclesPerL2Request, all_cycles * seconds), 1.0),
              .stall = stall.name,
              .waits_for = stall.waits_for,
              .stall_share = share_of(stalled(stall), all_stalls),
              .mean_active = used(kActiveCycles, all_cycles),
              .most_active = used(kMostActiveCycles, clock),
              .block_seconds = share_of(value_of(counts, kActiveCycles), value_of(counts, kBlocks) * clock),
              .blocks_each = share_of(value_of(counts, kBlocks) * clock, all_cycles),
              .lanes = value_of(counters, "active_lanes"),
              .conflicts = value_of(counters, "bank_conflicts_per_request"),
              .scattered_sectors = share_of(sectors(larger), requests(larger)),
              .other_sectors = share_of(sectors(smaller), requests(smaller)),
              .atomic_share = share_of(atomics, atomics + loads + requests("st")),
              .local_share = share_of(local_sectors, local_sectors + sectors("ld") + sectors("st")),
              .dram_excess = share_of(value_of(counts, kDramBytes), needed_bytes),
              .sees_dram = counts.contains(kDramBytes)};
}

}  // namespace warpmark
