#include "bench/harness/measure/cool_down.hpp"

#include <cmath>
#include <utility>

#include "bench/harness/measure/samples.hpp"

namespace warpmark {
namespace {

constexpr double kRestSeconds = 0.25;
constexpr int kMostRests = 8;

bool agree(double one, double other, double within) { return std::abs(one - other) <= within * other; }
bool is_same_clock(double one, double other) { return agree(one, other, 0.005); }  // Its steps are a little larger.

}  // namespace

CoolDown::CoolDown(std::function<double()> read_clock, std::function<void(double)> sleep)
    : read_clock_(std::move(read_clock)), sleep_(std::move(sleep)) {}

// A median, so that one odd reading does not count, and a lasting change soon does.
double CoolDown::usual_clock() const {
  return rested_.empty() ? 0 : summarize({rested_.begin(), rested_.end()}).median_seconds;
}

void CoolDown::wait() {
  constexpr std::size_t kRemembered = 5;
  double clock = read_clock_();
  bool is_ready = !std::exchange(needs_rest_, false) && (rested_.empty() || is_same_clock(clock, usual_clock()));
  for (int rests = 1; !is_ready && rests <= kMostRests; ++rests) {
    sleep_(kRestSeconds);
    const double before = std::exchange(clock, read_clock_());
    is_ready = is_same_clock(clock, usual_clock()) || (rests > 2 && is_same_clock(clock, before));
  }
  rested_.push_back(clock);
  if (rested_.size() > kRemembered) rested_.pop_front();
}

bool CoolDown::is_throttled(double least) {
  const double clock = read_clock_();
  needs_rest_ = needs_rest_ || !is_same_clock(clock, usual_clock());
  return clock > 0 && (clock < 0.98 * usual_clock() || clock < least);
}

double CoolDown::settled_rate(const std::function<double()>& measure) {
  wait();
  double rate = measure();
  for (int rests = 1; rests < kMostRests; ++rests) {
    sleep_(kRestSeconds);
    const double before = std::exchange(rate, measure());
    if (agree(rate, before, 0.003)) break;
  }
  return rate;
}

}  // namespace warpmark
