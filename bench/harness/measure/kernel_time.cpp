#include "bench/harness/measure/kernel_time.hpp"

#include <algorithm>

#include "results/groups.hpp"

namespace warpmark {
namespace {

std::vector<KernelShare> shares_in(const std::vector<TracedRun>& runs) {
  Groups<KernelShare> by_name;
  const auto count = static_cast<double>(runs.size());
  for (const TracedRun& run : runs) {
    for (const Activity& activity : run.work) {
      by_name[activity.name].calls += 1;
      by_name[activity.name].seconds += 1e-9 * static_cast<double>(activity.end_ns - activity.start_ns);
    }
  }
  std::vector<KernelShare> shares;
  shares.reserve(by_name.items.size());
  for (const auto& [name, sum] : by_name.items)
    shares.push_back({short_name(name), sum.calls / count, sum.seconds / count});
  return shares;
}

}  // namespace

KernelTime trace_kernel_time(const Job& job, Plan& plan, const Rig& rig, const Summary& by_events) {
  const std::optional<std::vector<Activity>> trace = rig.timer.trace([&] {
    for (int n = 0; n < plan.traced_samples; ++n) plan.sample(job, rig.timer);
  });
  if (!trace) return {};
  const std::vector<TracedRun> runs = runs_in(*trace);
  if (2 * std::ssize(runs) < plan.traced_samples) return {.note = "no kernel time, as its trace has lost records"};
  std::vector<double> times(runs.size());
  std::ranges::transform(runs, times.begin(), &TracedRun::seconds);
  KernelTime found{summarize(times), shares_in(runs)};

  // Both are at least the true time: one holds the launch, and the other what tracing costs each kernel and block.
  constexpr double kNoise = 0.02;
  if (found.summary->seconds > by_events.seconds) {
    if (found.summary->seconds > (1 + kNoise) * by_events.seconds)
      found.note = "tracing slows it, so its kernel time is that between the events";
    found.summary = by_events;
  }
  // More than a launch is missing if, for one, a kernel starts others: those are not traced.
  const double longest_launch = (plan.clock == Clock::kGatedEvents ? 2 : 6) * rig.card.empty_launch_seconds();
  const double noise = (kNoise + by_events.noise_pct / 100) * by_events.seconds;
  if (by_events.seconds - found.summary->seconds > longest_launch + noise || !(found.summary->seconds > 0))
    return {std::nullopt, found.kernels,
            "no kernel time, as some of its time is not spent in kernels that can be traced"};
  return found;
}

}  // namespace warpmark
