#include "bench/harness/measure/instruments.hpp"

#include <chrono>
#include <set>
#include <thread>

#include <warpmark/detail/cuda_tool.hpp>
#include <warpmark/device.hpp>

#include "bench/harness/device/hardware_counters.hpp"
#include "bench/harness/measure/samples.hpp"
#include "bench/harness/process/terminal.hpp"
#include "results/metric.hpp"

// The runtime always has these two, but their header comes in a package of its own.
#if __has_include(<cuda_profiler_api.h>)
#include <cuda_profiler_api.h>
#else
extern "C" cudaError_t cudaProfilerStart();
extern "C" cudaError_t cudaProfilerStop();
#endif

namespace warpmark {
namespace {

Job empty_launch() {
  return {.run = [](cudaStream_t stream) { probes::hold(0, stream); }};
}

}  // namespace

Instruments::Instruments(const std::optional<Gpu>& gpu, std::vector<std::string> own_metrics)
    : own_metrics_(std::move(own_metrics)),
      cool_down_([this] { return monitor_ ? gpu_timer().clock_hertz() : 0; },
                 [](double seconds) { std::this_thread::sleep_for(std::chrono::duration<double>(seconds)); }) {
  if (!gpu) return;
  monitor_.emplace(gpu->index);
  if (!*monitor_) say("clocks and power are not recorded: NVML, which comes with the driver, does not answer");
  // Not a warning on each row: on a desktop it would always be there, and hide the others.
  if (monitor_->graphics_processes() > 0) say("the card also draws graphics, which can disturb the times");
  for (const std::string& metric : own_metrics_) {
    with_cupti([&](const CuptiSession& cupti) {
      if (cupti.has(metric)) return;
      throw UsageError(concat("--hardware_counters: this card has no metric '", metric,
                              "'. 'ncu --query-metrics' lists them, and each needs an ending such as .sum"));
    });
  }
}

GpuTimer& Instruments::gpu_timer() {
  if (gpu_timer_) return *gpu_timer_;
  try {
    tracer_.emplace();
    const auto trace = gpu_timer_.emplace(&*tracer_).trace([&] { gpu_timer_->run_plainly(empty_launch()); });
    if (runs_in(*trace).empty()) throw TracingUnavailable("CUPTI gives no records here");
    tracer_->detach();
  } catch (const TracingUnavailable& why) {
    if (tracer_) tracer_->detach();
    gpu_timer_.emplace(nullptr);
    tracer_.reset();
    if (under_cuda_tool()) say(concat("no kernel times, because ", why.what()));
    if (!under_cuda_tool()) {
      say(concat("no kernel times, because ", why.what(), ". Each time includes the launch: an empty kernel takes ",
                 time_text(empty_launch_seconds()), " here"));
    }
  }
  return *gpu_timer_;
}

CardWatch& Instruments::card_watch() {
  std::set<const void*> own = gpu_timer().own_memory();
  if (!watch_) watch_.emplace(tracer_ ? &*tracer_ : nullptr, std::move(own));
  return *watch_;
}

void Instruments::start_row(bool has_allocated_already) { card_watch().start_row(has_allocated_already); }

bool Instruments::is_watching() {
  gpu_timer();
  return !tracer_ || tracer_->is_attached();
}

void Instruments::end_row(bool has_ended, bool more_follow) {
  if (watch_) watch_->end_row(has_ended);
  if (tracer_ && !more_follow) tracer_->detach();
}

void Instruments::undisturbed(const std::function<void()>& samples) {
  if (tracer_) tracer_->detach();
  samples();
  if (tracer_) tracer_->attach();
}

double Instruments::event_tick_seconds() {
  if (event_tick_ || under_cuda_tool()) return event_tick_.value_or(0);
  std::vector<double> times(64);
  for (std::size_t n = 0; n < times.size(); ++n) {
    const double length = 1e-7 * static_cast<double>(n);
    times[n] = gpu_timer().run_plainly({.run = [length](cudaStream_t stream) { probes::hold(length, stream); }});
  }
  return *(event_tick_ = smallest_step(times));
}

double Instruments::empty_launch_seconds() {
  if (empty_launch_) return *empty_launch_;
  GpuTimer& timer = gpu_timer();
  timer.run_plainly(empty_launch());
  std::vector<double> times(15);
  for (double& seconds : times) seconds = timer.sample(empty_launch(), timer.closest(Clock::kGatedEvents)).value_or(0);
  return *(empty_launch_ = summarize(times).seconds);
}

double Instruments::l2_bytes() const { return device_attribute(cudaDevAttrL2CacheSize); }

double Instruments::nominal_dram_rate() const { return nominal_dram_bytes_per_second(); }

Observed Instruments::look(bool may_be_throttled) {
  Observed observed{monitor_->readings()};
  const std::string cause = monitor_->throttle_cause();
  // A card that is always throttled has no better clock to be compared with than its nominal one.
  const double least_hertz = cause.empty() ? 0 : 0.9 * 1e3 * device_attribute(cudaDevAttrClockRate);
  if (cool_down_.is_throttled(least_hertz) && !may_be_throttled)
    observed.warnings.insert("the card was throttled" + (cause.empty() ? "" : " by " + cause));
  if (monitor_->compute_processes() > 1) observed.warnings.insert(kCardIsShared);
  return observed;
}

void Instruments::switch_profiler(bool on) {
  if (on) cuda_check(cudaDeviceSynchronize());
  cuda_check(on ? cudaProfilerStart() : cudaProfilerStop());
}

Counted Instruments::count(const Job& job, double seconds) {
  Counted counted;
  with_cupti([&](CuptiSession& cupti) {
    if (peaks_.empty()) peaks_ = count_peaks(cupti);
    const auto prepare = [&] {
      gpu_timer().prepare(job, job.cache);
      cuda_check(cudaDeviceSynchronize());
    };
    const MetricValues metrics = cupti.collect(prepare, [&] { gpu_timer().time_plainly(job); });
    counted.counters = hardware_counters(metrics, job.operations, own_metrics_);
    if (const auto load = load_of(metrics, peaks_, seconds, job.work.bytes * job.operations))
      counted.limiter = find_limiter(*load);
  });
  return counted;
}

MetricValues Instruments::count_peaks(CuptiSession& cupti) {
  constexpr double kLongRunSeconds = 0.02;  // Some hundred times what CUPTI takes to start and stop.
  const Job spin{.run = [](cudaStream_t stream) { probes::spin(kLongRunSeconds, stream); }};
  cool_down_.wait();
  return cupti.collect([] {}, [&] { gpu_timer().time_plainly(spin); });
}

void Instruments::with_cupti(const std::function<void(CuptiSession&)>& work) {
  if (counters_refused_) return;
  try {
    if (!cupti_) {
      std::set<std::string> all(own_metrics_.begin(), own_metrics_.end());
      for (const auto& ours : {hardware_metrics(), load_metrics()}) all.insert(ours.begin(), ours.end());
      cupti_.emplace(std::vector(all.begin(), all.end()));
    }
    work(*cupti_);
  } catch (const CountersUnavailable& why) {
    counters_refused_ = true;
    say(concat("no hardware counters, only times, because ", why.what()));
  }
}

}  // namespace warpmark
