#include "bench/harness/measure/power_meter.hpp"

#include <chrono>
#include <thread>

namespace warpmark {

std::optional<double> mean_watts(const std::vector<EnergyReading>& readings) {
  std::vector<EnergyReading> steps;
  for (std::size_t n = 1; n < readings.size(); ++n) {
    if (readings[n].joules != readings[n - 1].joules) steps.push_back(readings[n]);
  }
  if (steps.size() < 2) return std::nullopt;
  return (steps.back().joules - steps.front().joules) / (steps.back().seconds - steps.front().seconds);
}

std::optional<double> watts_during(const std::function<void()>& work,
                                   const std::function<std::optional<double>()>& joules) {
  std::vector<EnergyReading> readings;
  {
    const std::jthread reader([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        const std::optional<double> energy = joules();
        if (!energy) return;
        const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
        readings.push_back({now.count(), *energy});
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
      }
    });
    work();
  }
  return mean_watts(readings);
}

}  // namespace warpmark
