#include "bench/harness/device/limiter.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace warpmark {
namespace {

constexpr double kSaturatedPct = 60;  // Where Nsight Compute stops blaming latency.

struct Finding {
  std::string limiter;
  std::string evidence;
  std::string advice;
};

bool is_shared_by_all(UnitKind kind) { return kind == UnitKind::kDram || kind == UnitKind::kL2; }

// A coalesced request has at most 16 sectors. But L1 can mend a pattern, and then DRAM moves only what is needed.
bool is_uncoalesced(const Load& load) {
  const bool is_mended =
      load.kind == UnitKind::kDram && load.dram_excess > 0 && load.dram_excess < 1.15 && load.busy_pct >= kSaturatedPct;
  return load.scattered_sectors > 25 && !is_mended;
}

/// A small stride touches no more sectors than a wide load does, and those of textures are not counted. Both show in
/// DRAM's bytes. Extra passes do too, but their loads and stores are alike.
bool wastes_sectors(const Load& load) {
  const bool is_lopsided = load.other_sectors > 3.5 && load.scattered_sectors > 1.9 * load.other_sectors;
  return (is_lopsided && load.dram_excess > 1.4) || (load.stall == "tex_throttle" && load.dram_excess > 2);
}

Finding uncoalesced(const std::string& evidence) {
  return {"uncoalesced access", evidence, "letting neighbouring threads touch neighbouring words"};
}

Finding uncoalesced(const Load& load) {
  return uncoalesced(fmt::format("a warp's access touches {:.0f} sectors", load.scattered_sectors));
}

Finding full_dram(const Load& load, const std::string& busy) {
  if (load.dram_excess < 1.3) return {"DRAM", busy, "narrower types, or fusing it with the next kernel"};
  const std::string excess = fmt::format("{}, with {:.1f} times the bytes that are needed", busy, load.dram_excess);
  if (wastes_sectors(load)) return uncoalesced(excess);
  return {"DRAM", excess, "fewer passes over memory, and using all of each sector"};
}

Finding full_unit(const Load& load, const std::string& busy) {
  constexpr double kFewLanes = 26;
  if (load.kind <= UnitKind::kL1 && is_uncoalesced(load)) return uncoalesced(load);
  switch (load.kind) {
    case UnitKind::kDram:
      return full_dram(load, busy);
    case UnitKind::kL2:
      return {"L2", busy, "reusing data in shared memory"};
    case UnitKind::kL1:
      return {"L1", busy, "wider loads, or reusing values in registers"};
    case UnitKind::kShared:
      if (load.conflicts < 0.9)
        return {"shared memory", busy, "reusing values in registers, or spreading out any atomics"};
      return {"bank conflicts", fmt::format("an access to shared memory takes {:.0f} extra passes", load.conflicts),
              "padding each row by one word, unless the indices depend on the data"};
    case UnitKind::kTexture:
      return {"textures", busy, "plain loads, unless it needs filtering"};
    case UnitKind::kConstant:
      return {"the constant cache", busy, "one address for the whole warp, known when it is compiled"};
    case UnitKind::kArithmetic:
      if (load.lanes >= kFewLanes) return {"arithmetic", busy, "cheaper instructions, or fewer"};
      return {"divergence", fmt::format("only {:.0f} of a warp's 32 lanes work", load.lanes),
              "one path for each warp, and blocks of a multiple of 32 threads"};
    case UnitKind::kTensor:
      break;
  }
  return {"tensor cores", busy, "a narrower type"};
}

/// A stream gets nine tenths of DRAM's peak, and scattered access six. So a stream that gets less than three quarters,
/// while its warps wait for their loads, has too few bytes in flight.
bool starves_dram(const Load& load) {
  const bool waits_for_loads = load.stall == "long_scoreboard" || load.stall == "tex_throttle";
  const bool is_stream = load.dram_excess > 0 && load.dram_excess < 1.5 && load.scattered_sectors < 20;
  const bool seems_full = load.kind == UnitKind::kDram && load.busy_pct >= kSaturatedPct && load.busy_pct < 75;
  return seems_full && is_stream && waits_for_loads && load.stall_share > 0.5;
}

Finding full_of_requests(const Load& load) {
  if (is_uncoalesced(load)) return uncoalesced(load);
  return {"L2", fmt::format("it gets {:.0f}% of the requests that can reach it", load.l2_requests_pct),
          "reads that lie closer together, so that a request brings more"};
}

bool waits_for_memory(const Load& load) {
  return load.stall.ends_with("_scoreboard") || load.stall == "lg_throttle" || load.stall == "mio_throttle";
}

bool waits_for_atomics(const Load& load) { return waits_for_memory(load) && load.atomic_share >= 0.25; }

Finding atomics(const Load& load) {
  return {"atomics", fmt::format("{:.0f}% of the requests to global memory are atomic", 100 * load.atomic_share),
          "combining values in the warp or the block first"};
}

// The barrier of a cluster is counted as a memory fence.
bool waits_at_barriers(const Load& load) {
  return (load.stall == "barrier" && load.stall_share > 0.5) || load.stall == "membar";
}

bool waits_for_results(const Load& load) {
  // A cache that is half full has queues, which lengthen the wait.
  const bool may_queue = (load.kind == UnitKind::kL1 || load.kind == UnitKind::kShared) && load.busy_pct >= 48;
  return load.sees_dram && !may_queue && (load.stall.ends_with("_scoreboard") || load.stall == "wait");
}

Finding barriers() {
  return {"barriers", "warps mostly wait for a barrier", "fewer of them, or equal work for all warps between them"};
}

/// No unit is full, and the card is not idle.
Finding waiting(const Load& load) {
  const std::string waits = "warps mostly wait for " + load.waits_for;
  if (waits_for_atomics(load)) return atomics(load);
  if (waits_for_memory(load) && is_uncoalesced(load)) return uncoalesced(load);
  if (load.kind == UnitKind::kConstant && load.stall == "mio_throttle")
    return {"the constant cache", "warps queue for it while it fetches what it lacks",
            "a smaller table, or shared memory"};
  if (waits_at_barriers(load)) return barriers();
  constexpr double kL2FullPct = 45;  // On an H100, a stream of writes takes it to only 49% of its peak.
  if (load.kind == UnitKind::kL2 && load.busy_pct >= kL2FullPct && waits_for_memory(load))
    return full_unit(load, fmt::format("L2 is {:.0f}% busy, and {}", load.busy_pct, waits));
  if (load.stall_share > 0.5) {
    if (load.stall == "tex_throttle") return {"textures", waits, "fetches that lie closer together"};
    if (starves_dram(load))
      return {"latency", fmt::format("{}, yet DRAM is only {:.0f}% busy", waits, load.busy_pct),
              "more bytes in flight: wider loads, or more of them for each thread"};
    if (waits_for_results(load))
      return {"latency", waits, "more independent work in each thread, or more warps if there is room"};
  }
  return {"none",
          fmt::format("{} is the busiest, at {:.0f}%{}", load.unit, load.busy_pct,
                      load.sees_dram ? "" : ", but this chip cannot count DRAM"),
          "Nsight Compute, with --profile"};
}

/// Some multiprocessors work much longer than others.
Finding unbalanced(const Load& load, const std::string& idle) {
  constexpr double kManyBlocks = 16;
  if (waits_for_atomics(load)) return atomics(load);
  if (load.blocks_each >= kManyBlocks)
    return {"uneven work", idle + ", while a few long blocks go on", "splitting the longest pieces of work"};
  if (waits_at_barriers(load)) return barriers();  // More blocks would only wait too.
  return {"too few blocks", idle, "many more blocks than multiprocessors"};
}

Finding finding_in(const Load& load) {
  constexpr double kShortBlockSeconds = 5e-6;  // About two launches.
  const bool is_full = load.busy_pct >= kSaturatedPct;
  const std::string idle = fmt::format("multiprocessors are idle {:.0f}% of the time", 100 * (1 - load.mean_active));
  // Many short blocks can hide a long one.
  const bool few_do_all = load.most_active >= 0.8 && load.mean_active < 0.1 * load.most_active;
  if (!is_full && !few_do_all && load.mean_active < 0.5 && load.block_seconds < kShortBlockSeconds)
    return {"launch", "the kernels are so short that " + idle, "fewer and longer kernels, or a graph"};
  const bool is_one_thread = !is_full && load.lanes < 2;
  if (load.mean_active < 0.8 * load.most_active && !is_one_thread && !(is_full && is_shared_by_all(load.kind)))
    return unbalanced(load, idle);
  if (load.local_share > 0.5 && (load.stall == "long_scoreboard" || load.stall == "lg_throttle"))
    return {"local memory",
            fmt::format("{:.0f}% of the bytes of loads and stores are of local memory", 100 * load.local_share),
            "fewer live values, and arrays whose indices are known when they are compiled"};
  if (load.l2_requests_pct >= std::max(80.0, load.busy_pct)) return full_of_requests(load);
  if (is_full && !starves_dram(load))
    return full_unit(load, fmt::format("{} is {:.0f}% busy", load.unit, load.busy_pct));
  const bool has_gaps = !is_full && load.most_active < 0.9 && load.stall != "tex_throttle";
  if (!has_gaps || load.busy_pct < kSaturatedPct * load.most_active) return waiting(load);
  Finding found = full_unit(load, fmt::format("{} is {:.0f}% busy while kernels run", load.unit,
                                              std::min(load.busy_pct / load.most_active, 100.0)));
  // Long blocks leave few gaps. Then the missing cycles are those of a lowered clock.
  if (load.block_seconds > 4 * kShortBlockSeconds) return found;
  return {found.limiter, found.evidence + ", and " + idle, "not waiting for the host between kernels"};
}

}  // namespace

Limiter find_limiter(const Load& load) {
  const auto [name, evidence, advice] = finding_in(load);
  return {
      name, load.unit, load.busy_pct, load.stall,
      fmt::format("{}: {}. Try {}.", name == "none" ? "nothing stands out" : "limited by " + name, evidence, advice)};
}

}  // namespace warpmark
