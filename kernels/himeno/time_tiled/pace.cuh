// Neighbouring tiles find their overlaps in L2 only while they are at about the same plane. When DRAM is the limit,
// some workers get more of it than others, and run away. So all count their steps together, and one that is ahead
// sleeps.
//
// No worker waits for another, so none can hang, and the count has no bearing on the result.
#pragma once

#include <warpmark/launch.cuh>

namespace warpmark::himeno {

/// What the workers of one launch share. Only those of whole tiles take part.
struct Pace {
  static constexpr int kStepsPerBeat = 2;  // The count takes longer than a step to come back.

  unsigned* beats = nullptr;  ///< Of all workers. It starts at 0, and the launch's last beat takes it back there.
  int workers = 0;
  int at_once = 0;
};

/// One thread of each worker keeps the pace for it. The others follow at their barriers.
class Pacer {
 public:
  __device__ Pacer(const Pace& pace, bool is_chosen, int worker, int steps)
      : pace_(pace),
        takes_part_(is_chosen && worker < pace.workers),
        last_beat_(steps / Pace::kStepsPerBeat * pace.workers - 1),
        before_(worker / pace.at_once * (steps / Pace::kStepsPerBeat)) {}

  /// At each step that is a multiple of `kStepsPerBeat`. It acts on the count from the beat before, to hide the wait.
  __device__ void beat(unsigned step) {
    // For each beat that another has yet to make. On an H100, 120 to 480 do about as well.
    constexpr int kSleepNs = 400;
    constexpr int kMostSleepNs = 2000;
    constexpr int kOutOfReach = 8;  // Beats. So far ahead, it has lost L2's help, or the others have not started.
    if (!takes_part_) return;
    const int lead = (before_ + step / Pace::kStepsPerBeat - 1) * pace_.at_once - count_;
    if (lead > 0 && lead < kOutOfReach * pace_.at_once) __nanosleep(min(lead * kSleepNs, kMostSleepNs));
    count_ = atomicInc(pace_.beats, last_beat_);
  }

 private:
  const Pace& pace_;
  bool takes_part_;
  unsigned last_beat_;
  int before_;  // The beats of each earlier wave's worker.
  int count_ = 1 << 30;
};

}  // namespace warpmark::himeno
