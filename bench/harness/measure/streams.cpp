#include "bench/harness/measure/streams.hpp"

#include <algorithm>
#include <stdexcept>
#include <thread>

namespace warpmark {
namespace {

// One stream is made to wait, and the trace shows whether the others wait with it. So nothing depends on how long a
// kernel takes, or on timestamps being exact.
constexpr double kWaitSeconds = 500e-6;
constexpr auto kSlackNs = static_cast<std::int64_t>(1e9 * kWaitSeconds / 10);

/// One stream at a time: a join of one that is late would hide that another has none. False if records were lost.
bool require_joins(const Job& job, const TracedRun& run, Timer& timer, double delay_seconds) {
  std::set<std::uint32_t> others;
  for (const Activity& each : run.work) others.insert(each.stream);
  others.erase(run.starts.stream);
  if (others.empty()) return true;

  const std::vector<Timer::Delay> delays = timer.delays_for(others);
  const auto trace = timer.trace([&] {
    Job probe = job;
    for (const Timer::Delay& delay : delays) {
      probe.run = [&](cudaStream_t stream) { delay(delay_seconds), job.run(stream); };
      timer.run_plainly(probe);
    }
  });
  const std::vector<TracedRun> delayed = runs_in(trace.value_or(std::vector<Activity>()));
  for (const TracedRun& each : delayed) {
    const auto late = std::ranges::max_element(each.work, {}, &Activity::end_ns);
    if (late == each.work.end() || late->end_ns <= each.ends.end_ns + kSlackNs) continue;
    throw std::runtime_error(concat(short_name(late->name), " runs on a stream that never joins, so it is not timed. ",
                                    "Put the work on the stream that `run` is given, or make that stream wait for it"));
  }
  return delayed.size() == delays.size();
}

}  // namespace

Streams inspect_streams(const Job& job, Clock clock, Timer& timer, double run_seconds) {
  Job probe = job;
  probe.cache = Cache::kWarm;
  double queueing_seconds = 0;
  probe.run = [&](cudaStream_t stream) {
    queueing_seconds = timer.wall_seconds([&] { job.run(stream); });
    std::this_thread::sleep_for(std::chrono::duration<double>(kWaitSeconds));  // The blocking kernel goes on so long.
  };
  bool timed_out = false;
  const auto trace = timer.trace([&] { timed_out = !timer.sample(probe, clock); });
  if (!trace) return Streams::kNotTraced;
  const std::vector<TracedRun> runs = runs_in(*trace);
  if (runs.empty()) return Streams::kUnseen;
  const TracedRun& run = runs[0];
  if (run.work.empty())
    throw std::runtime_error(
        "nothing ran on the card between the two events. For work on the host, set the job's clock to Clock::kHost");

  const double traced_run_seconds = 1.25 * run_seconds + (timed_out ? run_seconds : queueing_seconds);
  if (!require_joins(job, run, timer, traced_run_seconds + kWaitSeconds)) return Streams::kUnseen;
  if (timed_out) return Streams::kWaitsForCard;
  const auto is_early = [&](const Activity& each) { return each.start_ns < run.starts.start_ns - kSlackNs; };
  return std::ranges::any_of(run.work, is_early) ? Streams::kStartEarly : Streams::kEnclosed;
}

}  // namespace warpmark
