// The best rates of this machine, measured in this process when a row first needs them.
#pragma once

#include <map>

#include <warpmark/job.hpp>

#include "bench/harness/measure/cool_down.hpp"
#include "bench/harness/measure/timer.hpp"

namespace warpmark {

struct CeilingName {
  const char* key;  ///< In result files.
  const char* title;
  bool counts_flops;
};

CeilingName name_of(Bound bound);

class Ceilings {
 public:
  /// Bytes or flops a second. Throws `CannotRun` if it cannot be measured here.
  double get(Bound bound, Timer& timer, CoolDown& cool_down);

  [[nodiscard]] const std::map<Bound, double>& measured() const { return measured_; }

 private:
  std::map<Bound, double> measured_;
};

}  // namespace warpmark
