// NVML's header comes with neither the driver nor every toolkit, so the few constants of its stable interface that
// are needed stand here.
#include "bench/harness/device/monitor.hpp"

#include <array>

#include <warpmark/error.hpp>

namespace warpmark {
namespace {

constexpr int kSuccess = 0;
constexpr int kSmClock = 1;
constexpr int kMemoryClock = 2;
constexpr int kDieSensor = 0;

struct ProcessInfo {
  unsigned pid;
  unsigned long long memory_bytes;
  unsigned gpu_instance;
  unsigned compute_instance;
};

}  // namespace

std::string throttle_cause(unsigned long long reasons) {
  constexpr unsigned long long kPowerCapOrBrake = 0x04U | 0x80U;
  constexpr unsigned long long kThermal = 0x20U | 0x40U;
  constexpr unsigned long long kHardwareSlowdown = 0x08U;
  if ((reasons & kThermal) != 0) return "its temperature";
  if ((reasons & kPowerCapOrBrake) != 0) return "its power limit";
  return (reasons & kHardwareSlowdown) != 0 ? "a hardware slowdown" : "";
}

template <typename... Arguments>
bool Monitor::call(const char* function, Arguments... arguments) const {
  auto* const found = nvml_.find<int(Arguments...)>(function);
  return found != nullptr && found(arguments...) == kSuccess;
}

Monitor::Monitor(int device) {
  // By bus address, since NVML counts the cards in its own order and ignores CUDA_VISIBLE_DEVICES.
  std::array<char, 32> address{};
  cuda_check(cudaDeviceGetPCIBusId(address.data(), address.size(), device));
  if (!call("nvmlInit_v2") || !call("nvmlDeviceGetHandleByPciBusId_v2", address.data(), &card_)) card_ = nullptr;
}

std::string Monitor::driver_version() const {
  std::array<char, 96> version{};
  return call("nvmlSystemGetDriverVersion", version.data(), unsigned{version.size()}) ? version.data() : "";
}

std::optional<double> Monitor::link_bytes_per_second() const {
  constexpr std::array kLaneBytesPerSecond{0.25e9, 0.5e9, 0.985e9, 1.969e9, 3.938e9, 7.563e9};  // PCIe 1 to 6.
  unsigned generation = 0;
  unsigned lanes = 0;
  const bool known = card_ != nullptr && call("nvmlDeviceGetMaxPcieLinkGeneration", card_, &generation) &&
                     call("nvmlDeviceGetCurrPcieLinkWidth", card_, &lanes) && generation >= 1 &&
                     generation <= kLaneBytesPerSecond.size();
  return known ? std::optional(lanes * kLaneBytesPerSecond[generation - 1]) : std::nullopt;
}

std::map<std::string, double> Monitor::readings() const {
  std::map<std::string, double> readings;
  if (card_ == nullptr) return readings;
  unsigned value = 0;
  if (call("nvmlDeviceGetClockInfo", card_, kSmClock, &value)) readings["sm_clock_mhz"] = value;
  if (call("nvmlDeviceGetClockInfo", card_, kMemoryClock, &value)) readings["memory_clock_mhz"] = value;
  if (call("nvmlDeviceGetTemperature", card_, kDieSensor, &value)) readings["temperature_c"] = value;
  if (call("nvmlDeviceGetPowerUsage", card_, &value)) readings["power_watts"] = value * 1e-3;
  return readings;
}

std::vector<std::string> Monitor::disturbances() const {
  std::vector<std::string> found;
  if (card_ == nullptr) return found;
  unsigned long long reasons = 0;
  if (call("nvmlDeviceGetCurrentClocksThrottleReasons", card_, &reasons) && !throttle_cause(reasons).empty()) {
    found.push_back("the card was throttled by " + throttle_cause(reasons));
  }
  // Counted, not compared with our own ID: in a container NVML reports the host's.
  std::array<ProcessInfo, 128> processes{};
  unsigned count = processes.size();
  if (call("nvmlDeviceGetComputeRunningProcesses_v3", card_, &count, processes.data()) && count > 1) {
    found.emplace_back("another process is using the card");
  }
  return found;
}

}  // namespace warpmark
