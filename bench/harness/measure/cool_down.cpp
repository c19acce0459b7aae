#include "bench/harness/measure/cool_down.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace warpmark {

CoolDown::CoolDown(std::function<bool()> is_throttled, std::function<void(double)> sleep)
    : is_throttled_(std::move(is_throttled)), sleep_(std::move(sleep)) {}

void CoolDown::wait() {
  constexpr double kStepSeconds = 0.02;
  constexpr int kMostSteps = 100;
  for (int steps = 0; !gave_up_ && is_throttled_(); ++steps) {
    gave_up_ = steps == kMostSteps;
    if (!gave_up_) sleep_(kStepSeconds);
  }
}

double CoolDown::best_rate(const std::function<double()>& measure) {
  constexpr double kRestSeconds = 0.25;  // The clock comes back later than NVML says that it has.
  constexpr double kAgreement = 0.003;
  constexpr int kMostRounds = 8;
  wait();
  double last = measure();
  double best = last;
  for (int round = 1; round < kMostRounds; ++round) {
    sleep_(kRestSeconds);
    const double rate = measure();
    best = std::max(best, rate);
    if (std::abs(rate / std::exchange(last, rate) - 1) < kAgreement) break;
  }
  return best;
}

}  // namespace warpmark
