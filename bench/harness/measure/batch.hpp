// Timing several runs of a job as one sample.
#pragma once

#include <warpmark/job.hpp>

#include "bench/harness/cli/options.hpp"

namespace warpmark {

/// How many runs a sample gets, by the job's own wish, `--batch` or `--sustained`. Throws for a wish that cannot be
/// met.
int batch_for(const Job& job, const Options& options, double run_seconds);

/// The same work, `count` runs at a time. `job` must outlive it.
Job batched(const Job& job, int count);

}  // namespace warpmark
