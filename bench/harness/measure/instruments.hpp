// All that rows are measured with. Each part is made when a row first needs it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/harness/device/cupti_session.hpp"
#include "bench/harness/device/gpu.hpp"
#include "bench/harness/device/limiter.hpp"
#include "bench/harness/device/monitor.hpp"
#include "bench/harness/measure/ceilings.hpp"
#include "bench/harness/measure/timer.hpp"

namespace warpmark {

struct Counted {
  std::map<std::string, double> counters;
  std::optional<Limiter> limiter;
};

class Instruments {
 public:
  /// `own_metrics` are counted beside ours. Throws `UsageError` if the card lacks one.
  explicit Instruments(const std::optional<Gpu>& gpu, std::vector<std::string> own_metrics = {});
  Instruments(const Instruments&) = delete;
  Instruments& operator=(const Instruments&) = delete;
  ~Instruments() = default;

  GpuTimer& gpu_timer();
  Timer& timer(bool on_gpu) { return on_gpu ? static_cast<Timer&>(gpu_timer()) : cpu_timer_; }
  double ceiling(Bound bound, bool on_gpu) { return ceilings_.get(bound, timer(on_gpu), cool_down_); }
  CoolDown& cool_down() { return cool_down_; }
  [[nodiscard]] const Ceilings& ceilings() const { return ceilings_; }
  [[nodiscard]] const std::optional<Monitor>& monitor() const { return monitor_; }

  /// Runs the job several times, untimed. `seconds` is the time that a run of it got.
  Counted count(const Job& job, double seconds);

 private:
  MetricValues count_peaks(CuptiSession& cupti);
  /// If the counters cannot be had it says so once, and from then on does nothing.
  void with_cupti(const std::function<void(CuptiSession&)>& work);

  std::vector<std::string> own_metrics_;
  CpuTimer cpu_timer_;
  std::optional<GpuTimer> gpu_timer_;
  Ceilings ceilings_;
  std::optional<Monitor> monitor_;
  CoolDown cool_down_;
  std::optional<CuptiSession> cupti_;
  MetricValues peaks_;
  bool counters_refused_ = false;
};

}  // namespace warpmark
