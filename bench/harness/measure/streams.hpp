// Whether the two events enclose all of a job's work, on whichever streams it runs.
#pragma once

#include "bench/harness/measure/timer.hpp"

namespace warpmark {

enum class Streams {
  kNotTraced,
  kNotYetSeen,
  kEnclosed,
  kStartEarly,  ///< Another stream does not wait for the job's own, so it would run while that one is still blocked.
  kWaitsForCard,
  kUnseen,  ///< The trace has lost the run.
};

/// Throws if a stream never joins, or if the job starts nothing at all. `run_seconds` is the wall time of one run.
Streams inspect_streams(const Job& job, Clock clock, Timer& timer, double run_seconds);

}  // namespace warpmark
