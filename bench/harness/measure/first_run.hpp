// A job's first run, made so that what only happens to be right comes out wrong; and finding out why it did.
#pragma once

#include <string>
#include <vector>

#include "bench/harness/check/job_memory.hpp"
#include "bench/harness/measure/timer.hpp"

namespace warpmark {

/// As an integer or a float this is huge. So it gets through `max` and `>`, which drop a NaN and a -1.
inline constexpr unsigned char kHuge = 0x7F;

inline constexpr const char* kClearSharedMemory =
    "It is right if shared memory starts as zeros, which nothing promises. Clear it in the kernel";

class FirstRun {
 public:
  /// The job has been prepared, and `memory` is as that left it. Runs the job with poison in shared memory.
  /// If `may_repeat`, it has then run once before on other inputs, so that an answer that it remembers is a wrong one.
  FirstRun(const Job& job, Timer& timer, Watch& watch, JobMemory& memory, bool may_repeat);

  /// After its check has failed: runs the job again in other ways. Returns a question for its author, or nothing.
  std::string likely_mistake();
  /// After a later run has failed with `kHuge` in shared memory: whether that was why.
  bool needs_zeros_in_shared_memory();

  /// Whether that address lies in an output that held this run's result already, as after a run in the row's set-up.
  [[nodiscard]] bool found_its_result_at(const void* address) const;

 private:
  /// What a run did to each region: its fingerprint, or an empty one if it was left alone.
  using Effect = std::vector<Fingerprint>;

  Effect effect();
  Effect run(unsigned char shared_memory);
  Effect run_again(unsigned char shared_memory, bool zeroed);

  const Job& job_;
  Timer& timer_;
  Watch& watch_;
  JobMemory& memory_;
  bool may_repeat_;
  Effect on_other_inputs_;
  Effect effect_;
};

}  // namespace warpmark
