// NVML's header comes with neither the driver nor every toolkit, so the few constants of its stable interface that
// are needed stand here.
#include "bench/harness/device/monitor.hpp"

#include <algorithm>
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

struct Temperature {
  unsigned version = sizeof(Temperature) | 1U << 24U;
  int sensor = kDieSensor;
  int celsius = 0;
};

// NVML counts the cards in its own order, and ignores CUDA_VISIBLE_DEVICES.
std::string pci_address_of(int device) {
  std::array<char, 32> address{};
  cuda_check(cudaDeviceGetPCIBusId(address.data(), address.size(), device));
  return address.data();
}

}  // namespace

template <typename... Arguments>
bool Monitor::call(const char* function, Arguments... arguments) const {
  auto* const found = nvml_.find<int(Arguments...)>(function);
  return found != nullptr && found(arguments...) == kSuccess;
}

Monitor::Monitor(int device) : Monitor(pci_address_of(device), "libnvidia-ml.so.1") {}

Monitor::Monitor(const std::string& pci_address, const std::string& library) : nvml_{library} {
  if (!call("nvmlInit_v2") || !call("nvmlDeviceGetHandleByPciBusId_v2", pci_address.c_str(), &card_)) card_ = nullptr;
}

std::string Monitor::driver_version() const {
  std::array<char, 96> version{};
  return call("nvmlSystemGetDriverVersion", version.data(), unsigned{version.size()}) ? version.data() : "";
}

std::optional<bool> Monitor::is_for_data_centres() const {
  constexpr std::array kDataCentreBrands{2, 4, 7, 8, 9, 10, 11, 14};  // Tesla, the virtual GPUs, and plain "NVIDIA".
  int brand = 0;
  if (card_ == nullptr || !call("nvmlDeviceGetBrand", card_, &brand) || brand == 0) return std::nullopt;
  return std::ranges::count(kDataCentreBrands, brand) > 0;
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
  if (call("nvmlDeviceGetPowerUsage", card_, &value)) readings["power_watts"] = value * 1e-3;
  // The second is deprecated in CUDA 13, and the drivers of CUDA 12.0 lack the first.
  if (Temperature temperature; call("nvmlDeviceGetTemperatureV", card_, &temperature)) {
    readings["temperature_c"] = temperature.celsius;
  } else if (call("nvmlDeviceGetTemperature", card_, kDieSensor, &value)) {
    readings["temperature_c"] = value;
  }
  return readings;
}

std::optional<double> Monitor::joules() const {
  unsigned long long millijoules = 0;
  if (card_ == nullptr || !call("nvmlDeviceGetTotalEnergyConsumption", card_, &millijoules)) return std::nullopt;
  return static_cast<double>(millijoules) * 1e-3;
}

std::string Monitor::throttle_cause() const {
  constexpr unsigned long long kPowerCapOrBrake = 0x04U | 0x80U;
  constexpr unsigned long long kThermal = 0x20U | 0x40U;
  constexpr unsigned long long kHardwareSlowdown = 0x08U;
  unsigned long long reasons = 0;
  // As with the temperature, the second is for older drivers.
  const bool known = card_ != nullptr && (call("nvmlDeviceGetCurrentClocksEventReasons", card_, &reasons) ||
                                          call("nvmlDeviceGetCurrentClocksThrottleReasons", card_, &reasons));
  if (!known) return "";
  if ((reasons & kThermal) != 0) return "its temperature";
  if ((reasons & kPowerCapOrBrake) != 0) return "its power limit";
  return (reasons & kHardwareSlowdown) != 0 ? "a hardware slowdown" : "";
}

unsigned Monitor::compute_processes() const { return count_processes("nvmlDeviceGetComputeRunningProcesses_v3"); }
unsigned Monitor::graphics_processes() const { return count_processes("nvmlDeviceGetGraphicsRunningProcesses_v3"); }

unsigned Monitor::count_processes(const char* function) const {
  std::array<ProcessInfo, 128> processes{};
  unsigned count = processes.size();
  return card_ != nullptr && call(function, card_, &count, processes.data()) ? count : 0;
}

}  // namespace warpmark
