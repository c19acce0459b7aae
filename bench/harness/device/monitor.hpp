// The card's clocks, temperature and power, from NVML. Where that is missing, every answer is empty.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kernels/support/shared_library.hpp"

namespace warpmark {

class Monitor {
 public:
  explicit Monitor(int device);

  explicit operator bool() const { return card_ != nullptr; }
  [[nodiscard]] std::string driver_version() const;

  /// What the PCIe link carries each way on paper.
  [[nodiscard]] std::optional<double> link_bytes_per_second() const;

  /// `sm_clock_mhz`, `memory_clock_mhz`, `temperature_c` and `power_watts`, as far as the card reports them.
  [[nodiscard]] std::map<std::string, double> readings() const;

  /// What is disturbing measurements at this moment: throttling, or another process.
  [[nodiscard]] std::vector<std::string> disturbances() const;

 private:
  template <typename... Arguments>
  bool call(const char* function, Arguments... arguments) const;

  SharedLibrary nvml_{"libnvidia-ml.so.1"};
  void* card_ = nullptr;
};

/// Why the clocks are held down, from NVML's mask of reasons. Empty if it is for nothing that disturbs a row.
std::string throttle_cause(unsigned long long reasons);

}  // namespace warpmark
