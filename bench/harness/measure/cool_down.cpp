#include "bench/harness/measure/cool_down.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace warpmark {
namespace {

constexpr double kRestSeconds = 0.25;  // With less, the power limit that has just let go strikes again at once.
constexpr double kFull = 0.995;        // Of the highest clock. Its steps are a little larger.
constexpr double kThrottled = 0.98;

}  // namespace

CoolDown::CoolDown(std::function<double()> read_clock, std::function<void(double)> sleep)
    : read_clock_(std::move(read_clock)), sleep_(std::move(sleep)) {}

double CoolDown::clock() {
  const double now = read_clock_();
  highest_ = std::max(highest_, now);
  needs_rest_ = needs_rest_ || now < kFull * highest_;
  return now;
}

void CoolDown::wait() {
  constexpr int kMostRests = 8;
  after_wait_ = clock();
  for (int rests = 1; needs_rest_ && !gave_up_; ++rests) {
    needs_rest_ = false;
    sleep_(kRestSeconds);
    after_wait_ = clock();
    gave_up_ = needs_rest_ && rests == kMostRests;
  }
}

bool CoolDown::is_throttled(bool has_cause) {
  const double now = clock();
  return now < kThrottled * (has_cause ? highest_ : after_wait_);
}

double CoolDown::best_rate(const std::function<double()>& measure) {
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
