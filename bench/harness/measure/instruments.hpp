// The real machine: all that rows are measured with. Each part is made when a row first needs it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/harness/check/card_watch.hpp"
#include "bench/harness/device/cupti_session.hpp"
#include "bench/harness/device/gpu.hpp"
#include "bench/harness/device/monitor.hpp"
#include "bench/harness/measure/card.hpp"
#include "bench/harness/measure/ceilings.hpp"

namespace warpmark {

class Instruments final : public Card {
 public:
  /// `own_metrics` are counted beside ours. Throws `UsageError` if the card lacks one.
  explicit Instruments(const std::optional<Gpu>& gpu, std::vector<std::string> own_metrics = {});

  /// With this card, or with the host alone.
  Rig rig(bool on_gpu) { return on_gpu ? Rig{gpu_timer(), *this} : Rig{host_.timer, host_}; }

  /// Before a row on the card runs its own code, or as early as can be.
  void start_row(bool has_allocated_already);
  /// Whether `start_row` would have seen all that a row allocates. It is so too if there is no tracing to be had.
  bool is_watching();
  /// Unless `more_follow`, nothing stays attached to the process: the next benchmark may measure no job.
  /// Unless its code `has_ended`, its memory is left as it is.
  void end_row(bool has_ended, bool more_follow);

  /// Those that were measured, by their names in a result file.
  [[nodiscard]] Figures ceilings() const { return ceilings_.measured(); }
  [[nodiscard]] const std::optional<Monitor>& monitor() const { return monitor_; }

  [[nodiscard]] bool is_gpu() const override { return true; }
  double ceiling(Bound bound) override { return ceilings_.get(bound, gpu_timer(), cool_down_); }
  [[nodiscard]] double nominal_dram_rate() const override;
  [[nodiscard]] double l2_bytes() const override;
  double event_tick_seconds() override;
  double empty_launch_seconds() override;
  Watch& watch() override { return card_watch(); }
  void undisturbed(const std::function<void()>& samples) override;
  void rest() override { cool_down_.wait(); }
  Observed look(bool may_be_throttled) override;
  [[nodiscard]] std::optional<double> joules() const override { return monitor_->joules(); }
  Counted count(const Job& job, double seconds) override;
  void switch_profiler(bool on) override;

 private:
  struct Host final : Card {
    explicit Host(Instruments& all) : instruments(all) {}
    double ceiling(Bound bound) override { return instruments.ceilings_.get(bound, timer, instruments.cool_down_); }

    Instruments& instruments;
    CpuTimer timer;
  };

  /// Makes the tracer too, or says once why there is none.
  GpuTimer& gpu_timer();
  CardWatch& card_watch();
  MetricValues count_peaks(CuptiSession& cupti);
  /// If the counters cannot be had it says so once, and from then on does nothing.
  void with_cupti(const std::function<void(CuptiSession&)>& work);

  std::vector<std::string> own_metrics_;
  Host host_{*this};
  std::optional<Tracer> tracer_;
  std::optional<GpuTimer> gpu_timer_;
  std::optional<CardWatch> watch_;
  Ceilings ceilings_;
  std::optional<Monitor> monitor_;
  CoolDown cool_down_;
  std::optional<CuptiSession> cupti_;
  std::optional<double> event_tick_;
  std::optional<double> empty_launch_;
  MetricValues peaks_;
  bool counters_refused_ = false;
};

}  // namespace warpmark
