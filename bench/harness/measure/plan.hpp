// How a job is to be sampled. It is decided once, since the library wants the same iterations in every repetition.
#pragma once

#include "bench/harness/measure/card.hpp"
#include "bench/harness/measure/settings.hpp"
#include "bench/harness/measure/streams.hpp"

namespace warpmark {

struct Plan {
  Clock clock = Clock::kGatedEvents;
  std::string why_unblocked{};  ///< If `clock` is plain events, though the job asked for more.
  std::string why_unbatched{};
  Streams streams = Streams::kNotTraced;
  int batch = 1;  ///< Runs in a sample.
  int samples = 1;
  int traced_samples = 0;  ///< For the kernel time, after the others.

  /// Takes no more samples than can be checked, as long as that leaves enough for a steady time.
  void limit_to(int checked_runs);
  /// One sample of the job, in seconds. If the blocking kernel times out, the plan goes on without it.
  double sample(const Job& job, Timer& timer);
};

/// `run_seconds` is the wall time of one run. Throws for a batch that the job cannot have, and for a stream that never
/// joins. The trial samples are taken by `sampling`.
Plan make_plan(const Job& job, const Settings& settings, const Rig& rig, Timer& sampling, double run_seconds);

/// The same work, `count` runs at a time. `job` must outlive it.
Job batched(const Job& job, int count);

bool crosses_link(const Job& job);

}  // namespace warpmark
