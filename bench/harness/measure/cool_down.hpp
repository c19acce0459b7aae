// A card stays throttled for a while after heavy work. What is measured next must not pay for that, or be blamed.
#pragma once

#include <functional>

namespace warpmark {

class CoolDown {
 public:
  CoolDown(std::function<bool()> is_throttled, std::function<void(double seconds)> sleep);

  /// Returns when the card is not throttled. If one wait is in vain, the card is always so, and there are no more.
  void wait();

  /// The highest of several rates, each measured after a rest, until two in a row agree.
  double best_rate(const std::function<double()>& measure);

 private:
  std::function<bool()> is_throttled_;
  std::function<void(double)> sleep_;
  bool gave_up_ = false;
};

}  // namespace warpmark
