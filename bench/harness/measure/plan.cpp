#include "bench/harness/measure/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "bench/harness/measure/samples.hpp"

namespace warpmark {
namespace {

constexpr const char* kWaits = "no blocking kernel, as it waits for the card";

/// Empty if any number of its runs can follow each other.
std::string why_no_batch(const Job& job) {
  if (job.prepare) return "not batched, as it has a `prepare`";
  // A run may then end before its work does, and the next would time the wait.
  return job.clock == Clock::kHost ? "not batched, as it is on the host's clock" : "";
}

/// Processes take turns of a millisecond or two on a card. A sample must span many, or it misses what the others take.
/// So its length goes by the quickest run on the card: a run's wall time includes the wait for a turn.
int sustained_batch(const Job& job, Timer& timer) {
  constexpr double kSampleSeconds = 0.02;  // The card idles for a thousandth of that between two samples.
  const double quickest = std::min({timer.run_plainly(job), timer.run_plainly(job), timer.run_plainly(job)});
  return static_cast<int>(std::clamp(kSampleSeconds / quickest, 1.0, 1e5));
}

int batch_for(const Job& job, const Settings& settings, Timer& timer) {
  if (job.batch < 1 || job.batch > kLargestBatch)
    throw std::logic_error(fmt::format("a job's batch is from 1 to {} runs, not {}", kLargestBatch, job.batch));
  if (job.batch > 1 && job.prepare)
    throw std::logic_error("a job with a batch cannot have a `prepare` before each run");
  if (settings.mode == Mode::kProfile) return 1;
  if (!why_no_batch(job).empty()) return job.batch;
  return settings.mode == Mode::kBurst ? settings.batch.value_or(job.batch) : sustained_batch(job, timer);
}

void count_samples(const Job& job, const Settings& settings, Plan& plan, Timer& timer, double run_seconds) {
  if (settings.mode == Mode::kProfile) return;
  // A sample costs its `prepare`, flush, blocking kernel and audit too, so one is tried out.
  const bool costs_more = plan.clock != Clock::kHost || job.prepare;
  const double wall_seconds = costs_more ? timer.wall_seconds([&] { plan.sample(job, timer); }) : run_seconds;
  if (settings.mode == Mode::kSustained) {
    plan.samples = static_cast<int>(std::clamp(settings.sustained_seconds / 2 / wall_seconds, 3.0, 1e9));
    return;
  }
  plan.samples = samples_for(wall_seconds);
  if (plan.clock == Clock::kHost || crosses_link(job)) return;

  // Many longer samples cannot be afforded, and the noise of the host does not average out.
  constexpr double kLongestSeconds = 5e-3;
  constexpr int kFewest = 3;
  if (plan.clock == Clock::kGatedEvents && wall_seconds <= kLongestSeconds) {
    std::vector<double> pilot(wall_seconds < 1e-3 ? 16 : kFewestOfQuickSamples);
    for (double& seconds : pilot) seconds = plan.sample(job, timer);
    plan.samples = samples_for(wall_seconds, summarize(pilot).noise_pct);
  }
  if (plan.streams == Streams::kNotTraced) return;
  // The two clocks share the time that a row has.
  plan.traced_samples = std::max(kFewest, plan.samples / 2);
  plan.samples = std::max(std::min(plan.samples, kFewestOfQuickSamples), plan.samples - plan.traced_samples);
}

}  // namespace

void Plan::limit_to(int checked_runs) {
  constexpr int kEnough = 60;
  if (checked_runs < kEnough || checked_runs >= samples + traced_samples) return;
  traced_samples = std::min(traced_samples, checked_runs / 2);
  samples = checked_runs - traced_samples;
}

double Plan::sample(const Job& job, Timer& timer) {
  if (const auto seconds = timer.sample(job, clock)) return *seconds;
  why_unblocked = kWaits;
  clock = Clock::kEvents;
  return timer.sample(job, clock).value();
}

Plan make_plan(const Job& job, const Settings& settings, const Rig& rig, Timer& sampling, double run_seconds) {
  const bool unblocked = job.clock == Clock::kGatedEvents && settings.mode != Mode::kBurst;
  Plan plan{.clock = rig.timer.closest(unblocked ? Clock::kEvents : job.clock),
            .batch = rig.is_alone ? batch_for(job, settings, rig.timer) : 1};
  if (settings.batch > 1 && plan.batch == 1)
    plan.why_unbatched = rig.is_alone ? why_no_batch(job) : "not batched, as it runs on all ranks";
  // A graph that has once been traced stays slower to launch, so a job whose launches count is traced after its
  // samples.
  if (plan.clock == Clock::kEvents && settings.mode != Mode::kProfile && rig.timer.trace([] {}))
    plan.streams = Streams::kNotYetSeen;
  if (plan.clock == Clock::kGatedEvents) {
    plan.streams = inspect_streams(job, plan.clock, rig.timer, run_seconds);
    if (plan.streams == Streams::kWaitsForCard) plan.why_unblocked = kWaits;
    if (plan.streams == Streams::kStartEarly)
      plan.why_unblocked = "no blocking kernel, as another of its streams would not wait for it";
    if (!plan.why_unblocked.empty()) plan.clock = Clock::kEvents;
  }
  count_samples(batched(job, plan.batch), settings, plan, sampling, run_seconds * plan.batch);
  return plan;
}

Job batched(const Job& job, int count) {
  Job batch = job;
  if (count == 1) return batch;
  batch.run = [&job, count](cudaStream_t stream) {
    for (int n = 0; n < count; ++n) job.run(stream);
  };
  batch.operations *= count;
  batch.cache = Cache::kWarm;
  batch.reuses_on_chip = true;
  batch.note += fmt::format("{}{} runs back to back", job.note.empty() ? "" : "; ", count);
  return batch;
}

bool crosses_link(const Job& job) {
  return job.crosses_link || job.bound == Bound::kHostToDevice || job.bound == Bound::kDeviceToHost;
}

}  // namespace warpmark
