#include "bench/harness/device/monitor.hpp"

#include <algorithm>
#include <array>

#include <warpmark/error.hpp>

#include "bench/harness/device/nvml.hpp"

namespace warpmark {
namespace {

// The driver may be newer or older than the header, so these two are spelled out in the version that is called.
struct ProcessInfo {
  unsigned pid;
  unsigned long long memory_bytes;
  unsigned gpu_instance;
  unsigned compute_instance;
};

struct Temperature {
  unsigned version = sizeof(Temperature) | 1U << 24U;
  int sensor = NVML_TEMPERATURE_GPU;
  int celsius = 0;
};

constexpr const char* kPowerLimit = "its power limit";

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
  return found != nullptr && found(arguments...) == NVML_SUCCESS;
}

Monitor::Monitor(int device) : Monitor(pci_address_of(device), "libnvidia-ml.so.1") {}

Monitor::Monitor(const std::string& pci_address, const std::string& library) : nvml_{library} {
  if (!call("nvmlInit_v2") || !call("nvmlDeviceGetHandleByPciBusId_v2", pci_address.c_str(), &card_)) card_ = nullptr;
}

std::string Monitor::driver_version() const {
  std::array<char, 96> version{};
  return call("nvmlSystemGetDriverVersion", version.data(), unsigned{version.size()}) ? version.data() : "";
}

double link_rate(unsigned generation, unsigned lanes) {
  constexpr std::array kLaneBytesPerSecond{0.0, 0.25e9, 0.5e9, 0.985e9, 1.969e9, 3.938e9, 7.563e9};
  return generation < kLaneBytesPerSecond.size() ? lanes * kLaneBytesPerSecond[generation] : 0;
}

Condition Monitor::condition() const {
  if (card_ == nullptr) return {};
  const auto number = [&](const char* function) {
    std::array<unsigned, 2> value{};  // The utilisation comes with a second figure.
    return call(function, card_, value.data()) ? value[0] : 0;
  };
  unsigned long long errors = 0;
  const bool has_ecc =
      call("nvmlDeviceGetTotalEccErrors", card_, NVML_MEMORY_ERROR_TYPE_UNCORRECTED, NVML_VOLATILE_ECC, &errors);
  std::array<unsigned, 2> remapped{};
  unsigned is_pending = 0;
  unsigned has_failed = 0;
  call("nvmlDeviceGetRemappedRows", card_, remapped.data(), &remapped[1], &is_pending, &has_failed);
  if (is_pending != 0 || has_failed != 0) errors = std::max(errors, 1ULL);
  const std::string cause = throttle_cause();
  const unsigned generation = number("nvmlDeviceGetMaxPcieLinkGeneration");
  return {.lanes = number("nvmlDeviceGetCurrPcieLinkWidth"),
          .most_lanes = number("nvmlDeviceGetMaxPcieLinkWidth"),
          .generation = generation,
          .newest_generation = std::max(generation, number("nvmlDeviceGetGpuMaxPcieLinkGeneration")),
          .power_limit = 1e-3 * number("nvmlDeviceGetEnforcedPowerLimit"),
          .usual_power_limit = 1e-3 * number("nvmlDeviceGetPowerManagementDefaultLimit"),
          .memory_errors = has_ecc ? std::optional(errors) : std::nullopt,
          .processes = compute_processes(),
          .busy_pct = number("nvmlDeviceGetUtilizationRates"),
          .slowdown = cause == kPowerLimit ? "" : cause};
}

std::map<std::string, double> Monitor::readings() const {
  std::map<std::string, double> readings;
  if (card_ == nullptr) return readings;
  unsigned value = 0;
  if (call("nvmlDeviceGetClockInfo", card_, NVML_CLOCK_SM, &value)) readings["sm_clock_mhz"] = value;
  if (call("nvmlDeviceGetClockInfo", card_, NVML_CLOCK_MEM, &value)) readings["memory_clock_mhz"] = value;
  if (call("nvmlDeviceGetPowerUsage", card_, &value)) readings["power_watts"] = value * 1e-3;
  // The second is deprecated in CUDA 13, and the drivers of CUDA 12.0 lack the first.
  if (Temperature temperature; call("nvmlDeviceGetTemperatureV", card_, &temperature)) {
    readings["temperature_c"] = temperature.celsius;
  } else if (call("nvmlDeviceGetTemperature", card_, NVML_TEMPERATURE_GPU, &value)) {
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
  constexpr unsigned long long kThermal =
      nvmlClocksThrottleReasonSwThermalSlowdown | nvmlClocksThrottleReasonHwThermalSlowdown;
  unsigned long long reasons = 0;
  // As with the temperature, the second is for older drivers.
  const bool known = card_ != nullptr && (call("nvmlDeviceGetCurrentClocksEventReasons", card_, &reasons) ||
                                          call("nvmlDeviceGetCurrentClocksThrottleReasons", card_, &reasons));
  if (!known) return "";
  if ((reasons & kThermal) != 0) return "heat";
  if ((reasons & nvmlClocksThrottleReasonHwPowerBrakeSlowdown) != 0) return "the power supply's brake";
  if ((reasons & nvmlClocksThrottleReasonHwSlowdown) != 0) return "a hardware slowdown";
  return (reasons & nvmlClocksThrottleReasonSwPowerCap) != 0 ? kPowerLimit : "";
}

unsigned Monitor::compute_processes() const { return count_processes("nvmlDeviceGetComputeRunningProcesses_v3"); }
unsigned Monitor::graphics_processes() const { return count_processes("nvmlDeviceGetGraphicsRunningProcesses_v3"); }

unsigned Monitor::count_processes(const char* function) const {
  std::array<ProcessInfo, 128> processes{};
  unsigned count = processes.size();
  return card_ != nullptr && call(function, card_, &count, processes.data()) ? count : 0;
}

}  // namespace warpmark
