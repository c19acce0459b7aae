#include "bench/harness/measure/instruments.hpp"

#include <chrono>
#include <thread>

#include "bench/harness/cli/terminal.hpp"
#include "bench/harness/device/hardware_counters.hpp"

namespace warpmark {

Instruments::Instruments(const std::optional<Gpu>& gpu)
    : cool_down_([this] { return monitor_ && !monitor_->throttle_cause().empty(); },
                 [](double seconds) { std::this_thread::sleep_for(std::chrono::duration<double>(seconds)); }) {
  if (!gpu) return;
  monitor_.emplace(gpu->index);
  if (!*monitor_) say("clocks and power are not recorded: NVML, which comes with the driver, does not answer");
  // Not a warning on each row: on a desktop it would always be there, and hide the others.
  if (monitor_->graphics_processes() > 0) say("the card also draws graphics, which can disturb the times");
}

GpuTimer& Instruments::gpu_timer() {
  if (!gpu_timer_) gpu_timer_.emplace();
  return *gpu_timer_;
}

std::map<std::string, double> Instruments::count(const Job& job) {
  if (counters_refused_) return {};
  try {
    if (!cupti_) cupti_.emplace(hardware_metrics());
    const auto prepare = [&] {
      gpu_timer().prepare(job, job.cache);
      cuda_check(cudaDeviceSynchronize());
    };
    return hardware_counters(cupti_->collect(prepare, [&] { gpu_timer().time_plainly(job); }), job.operations);
  } catch (const CountersUnavailable& why) {
    counters_refused_ = true;
    say(concat("no hardware counters, only times, because ", why.what()));
    return {};
  }
}

}  // namespace warpmark
