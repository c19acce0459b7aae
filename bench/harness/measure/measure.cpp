#include "bench/harness/measure/measure.hpp"

#include <algorithm>
#include <cmath>

#include <warpmark/kernel_log.hpp>

#include "bench/harness/measure/audit.hpp"
#include "bench/harness/measure/derive.hpp"
#include "bench/harness/measure/sampler.hpp"

namespace warpmark {
namespace {

/// One more run, with no blocking kernel.
struct PlainRun {
  double wall_seconds = 0;
  Figures kernel{};
};

PlainRun run_once(const Job& job, Timer& timer) {
  timer.prepare(job, Cache::kWarm);
  const detail::KernelLog log;
  PlainRun run{timer.wall_seconds([&] { timer.time_plainly(job); })};
  if (const auto kernel = log.main_kernel()) {
    run.kernel = {{"registers", kernel->registers},
                  {"occupancy_pct", kernel->occupancy_pct},
                  {"stack_bytes", kernel->local_bytes}};
  }
  return run;
}

void warm_up(const Job& job, double seconds, Timer& timer) {
  for (double done = 0; done < seconds;) done += timer.wall_seconds([&] { timer.run_plainly(job); });
}

Sampled sample(const Job& job, std::int64_t count, Mode mode, const std::string& name, Plan& plan, const Rig& rig) {
  if (mode == Mode::kProfile) return sample_for_profiler(job, count, name, rig);
  return mode == Mode::kSustained ? sample_sustained(job, count, plan, rig) : sample_in_a_burst(job, count, plan, rig);
}

Counted count(const Job& job, const Plan& plan, double sample_seconds, Card& card) {
  Job as_timed = job;
  if (plan.batch > 1) as_timed.cache = Cache::kWarm;
  Counted counted = card.count(as_timed, sample_seconds / plan.batch);
  if (crosses_link(job)) counted.limiter.reset();  // The counters do not see the link.
  if (counted.limiter) counted.counters["busiest_unit_pct"] = counted.limiter->busy_pct;
  return counted;
}

std::vector<KernelShare> for_one_operation(std::vector<KernelShare> kernels, double operations) {
  for (KernelShare& kernel : kernels) kernel = {kernel.name, kernel.calls / operations, kernel.seconds / operations};
  return kernels;
}

}  // namespace

Measured measure_job(const Job& job, const Settings& settings, const Repetition& repetition, const Rig& rig) {
  require_whole(job);
  const bool is_first = !repetition.plan;
  const bool only_first = job.evolves || !rig.is_alone || settings.mode == Mode::kProfile;
  std::optional<Audit> audit;
  if (is_first || !only_first) audit.emplace(job, rig.timer, rig.card.watch(), only_first);
  rig.card.watch().stop_poisoning();
  // A sustained row must keep the card busy, so only its last sample is looked at.
  const Rig sampling{audit && settings.mode == Mode::kBurst ? *audit : rig.timer, rig.card, rig.is_alone};

  if (settings.mode != Mode::kSustained) rig.card.rest();
  const PlainRun plain = run_once(job, rig.timer);
  Plan plan = is_first ? make_plan(job, settings, rig, sampling.timer, plain.wall_seconds) : *repetition.plan;
  if (const auto runs = audit && is_first ? audit->affordable_runs() : std::nullopt) plan.limit_to(*runs);
  const Job timed = batched(job, plan.batch);
  warm_up(timed, std::max(is_first ? settings.warmup_seconds : 0, settings.sustained_seconds / 2), rig.timer);

  const double asked = std::ceil(static_cast<double>(repetition.least_operations) / timed.operations);
  const double samples = std::max<double>(asked, repetition.is_counted ? 1 : plan.samples);
  Sampled sampled;
  const auto take_samples = [&] {
    repetition.around_samples(std::llround(samples * timed.operations), [&] {
      sampled = sample(timed, std::llround(samples), settings.mode, repetition.name, plan, sampling);
    });
  };
  plan.clock == Clock::kGatedEvents ? take_samples() : rig.card.undisturbed(take_samples);
  if (plan.streams == Streams::kNotYetSeen)
    plan.streams = inspect_streams(job, plan.clock, rig.timer, plain.wall_seconds);
  const KernelTime traced =
      plan.traced_samples > 0 ? trace_kernel_time(timed, plan, sampling, sampled.summary) : KernelTime();

  Observed all = derive_rates(timed, sampled.summary, traced.summary, rig.card);
  all.add(sampled.observed);
  all.add({plain.kernel});
  all.figures["samples"] = samples;
  // Samples that all fall on one tick of a coarse clock are not therefore free of noise.
  const double tick = plan.clock == Clock::kHost || !rig.is_alone ? 0 : rig.card.event_tick_seconds();
  all.figures["noise_pct"] =
      std::max(all.figures["noise_pct"], 100 * tick / traced.summary.value_or(sampled.summary).seconds);
  Counted counted;
  if (settings.hardware_counters && is_first && rig.is_alone && plan.clock != Clock::kHost)
    counted = count(job, plan, traced.summary.value_or(sampled.summary).seconds, rig.card);
  all.add({counted.counters});
  std::set<std::string> unchecked = audit ? audit->finish() : std::set<std::string>();
  if (plan.streams == Streams::kUnseen) unchecked.insert("other streams, as its trace has lost records");
  return {derive_row(timed, plan, traced.note, all.figures),
          plan,
          all.warnings,
          unchecked,
          counted.limiter,
          for_one_operation(settings.lists_kernels ? traced.kernels : std::vector<KernelShare>(), timed.operations)};
}

double time_relative_to(const Job& job, const std::function<void(cudaStream_t)>& other, const Plan& plan,
                        Timer& timer) {
  const Job both = taking_turns(job, other);
  const Clock clock = job.clock == Clock::kHost ? Clock::kHost : Clock::kEvents;  // `other` has had no first launch.
  std::vector<double> ratios(2 * plan.samples + 1);
  for (double& ratio : ratios) {
    const double of_job = timer.sample(both, clock).value();
    ratio = timer.sample(both, clock).value() / of_job;
  }
  return summarize(ratios).median_seconds;
}

}  // namespace warpmark
