#include "bench/harness/measure/derive.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "bench/harness/measure/ceilings.hpp"

namespace warpmark {
namespace {

bool has_own_ceiling(const Job& job) { return job.ceiling.bytes != 0 || job.ceiling.flops != 0; }

double least_seconds(const Work& work, const Work& ceiling) {
  return std::max(ceiling.bytes > 0 ? work.bytes / ceiling.bytes : 0,
                  ceiling.flops > 0 ? work.flops / ceiling.flops : 0);
}

const char* name_of(Clock clock) {
  if (clock == Clock::kHost) return "host";
  return clock == Clock::kEvents ? "events" : "gated_events";
}

/// The least steady thing that is inside the timed interval.
const char* dependence_of(const Job& job, Clock clock) {
  if (clock == Clock::kHost) return "host";
  if (crosses_link(job)) return "link";
  return clock == Clock::kEvents ? "launches" : "device";
}

/// Empty unless the job claims more bytes from DRAM than the hardware can deliver.
std::string dram_warning(const Job& job, double bytes_per_second, double nominal_bytes_per_second) {
  const bool from_dram = (job.bound == Bound::kDramRead || job.bound == Bound::kDramCopy) && !job.reuses_on_chip;
  if (!from_dram || nominal_bytes_per_second <= 0 || bytes_per_second <= nominal_bytes_per_second) return "";
  return concat("faster than the DRAM's ", std::lround(nominal_bytes_per_second * 1e-9),
                " GB/s: a cache served it, or work was optimised away");
}

}  // namespace

void require_whole(const Job& job) {
  if (!job.run || !job.check) throw std::logic_error("a job needs both a run and a check");
  if (!(job.operations > 0)) throw std::logic_error("a job needs at least one operation");
  if (!has_own_ceiling(job)) return;
  if (job.bound != Bound::kNone) throw std::logic_error("a job has a bound or a ceiling of its own, not both");
  if (!(least_seconds(job.work, job.ceiling) > 0))
    throw std::logic_error("a job with a ceiling must declare its work, in the same unit");
}

Observed derive_rates(const Job& timed, const Summary& by_events, const std::optional<Summary>& by_kernel,
                      const Card& card) {
  const Summary best = by_kernel.value_or(by_events);
  const double seconds = best.seconds / timed.operations;
  Observed rates{{{"real_time", by_events.seconds / timed.operations}, {"noise_pct", best.noise_pct}}};
  if (by_kernel) rates.figures[kKernelTime] = seconds;
  if (timed.work.bytes > 0) rates.figures["bytes_per_second"] = timed.work.bytes / seconds;
  if (timed.work.flops > 0) rates.figures["flops_per_second"] = timed.work.flops / seconds;
  if (has_own_ceiling(timed)) rates.figures["pct_of_bound"] = 100 * least_seconds(timed.work, timed.ceiling) / seconds;
  // What a kernel writes may still be in L2 when it ends.
  const double from_dram =
      timed.work.bytes - (timed.bound == Bound::kDramCopy ? std::min(timed.work.bytes / 2, card.l2_bytes()) : 0);
  const std::string warning = dram_warning(timed, from_dram / seconds, timed.devices * card.nominal_dram_rate());
  if (!warning.empty()) rates.warnings.insert(warning);
  return rates;
}

Observed derive_share(Bound bound, int devices, const Figures& figures, Card& card) {
  const auto rate = figures.find(counts_flops(bound) ? "flops_per_second" : "bytes_per_second");
  if (rate == figures.end()) throw std::logic_error("a job with a bound must declare its work");
  try {
    const double pct = 100 * rate->second / (card.ceiling(bound) * devices);
    Observed share{{{"pct_of_bound", pct}}};
    // No cache can explain this. But a ceiling is measured too, perhaps at a lower clock.
    constexpr double kHighestPct = 110;
    if (counts_flops(bound) && pct > kHighestPct) {
      share.warnings.insert(
          "far above its ceiling: it runs on other units, such as tensor cores, or it does fewer flops than it "
          "declares");
    }
    return share;
  } catch (const CannotRun& why) {
    return {.warnings = {std::string("no pct_of_bound, as there is no ceiling: ") + why.what()}};
  }
}

Row derive_row(const Job& timed, const Plan& plan, const std::string& note, const Figures& figures) {
  Row row{.name = "",
          .label = timed.note,
          .clock = name_of(plan.clock),
          .depends_on = dependence_of(timed, plan.clock),
          .bound = has_own_ceiling(timed) ? "own" : name_of(timed.bound)};
  const std::string clock_note = plan.clock == Clock::kHost ? "host clock" : plan.why_unblocked;
  for (const std::string& more : {plan.why_unbatched, clock_note, note}) {
    if (!more.empty()) row.label += (row.label.empty() ? "" : "; ") + more;
  }
  for (const auto& [name, value] : figures) row.metrics[name].samples.push_back(value);
  return row;
}

}  // namespace warpmark
