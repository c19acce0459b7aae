// A card stays throttled for a while after heavy work. What is measured next must not pay for that, or be blamed.
// This goes by the clock as measured on the card: NVML learns of a change too late, often a row later.
#pragma once

#include <functional>

namespace warpmark {

class CoolDown {
 public:
  CoolDown(std::function<double()> read_clock, std::function<void(double seconds)> sleep);

  /// Returns when the card is at its highest clock so far, and has rested if it was not. If one wait is in vain, the
  /// card is always throttled, and there are no more.
  void wait();

  /// Whether the clock has fallen since the wait. If NVML names a cause, it is enough that it is below the highest.
  bool is_throttled(bool has_cause);

  /// The highest of several rates, each measured after a rest, until two in a row agree.
  double best_rate(const std::function<double()>& measure);

 private:
  double clock();

  std::function<double()> read_clock_;
  std::function<void(double)> sleep_;
  double highest_ = 0;
  double after_wait_ = 0;
  bool needs_rest_ = false;
  bool gave_up_ = false;
};

}  // namespace warpmark
