// The card's clocks, temperature and power, from NVML. Where that is missing, every answer is empty.
#pragma once

#include <map>
#include <optional>
#include <string>

#include <warpmark/detail/shared_library.hpp>

namespace warpmark {

/// How a card is set up and how it is doing. What it does not report is 0.
struct Condition {
  unsigned lanes = 0;
  unsigned most_lanes = 0;
  unsigned generation = 0;  ///< Of PCIe: the newest that both the card and its slot can do.
  unsigned newest_generation = 0;
  double power_limit = 0;  ///< In watts.
  double usual_power_limit = 0;
  /// That ECC could not correct since the driver was loaded, and at least 1 while a bad row of memory is still in use.
  std::optional<unsigned long long> memory_errors{};
  unsigned processes = 0;
  unsigned busy_pct = 0;
  std::string slowdown{};  ///< What holds its clock down, unless that is its power limit, which any card may reach.
};

/// Both a row's warning and a cause of a slow card.
inline constexpr const char* kCardIsShared = "another process is using the card";

/// What a PCIe link carries each way on paper, in bytes a second. 0 for an unknown one.
double link_rate(unsigned generation, unsigned lanes);

class Monitor {
 public:
  explicit Monitor(int device);
  Monitor(const std::string& pci_address, const std::string& library);

  explicit operator bool() const { return card_ != nullptr; }
  [[nodiscard]] std::string driver_version() const;

  [[nodiscard]] Condition condition() const;

  /// `sm_clock_mhz`, `memory_clock_mhz`, `temperature_c` and `power_watts`, as far as the card reports them.
  [[nodiscard]] std::map<std::string, double> readings() const;

  /// Since the driver was loaded. It moves in steps, about ten a second.
  [[nodiscard]] std::optional<double> joules() const;

  /// What holds the clocks down at this moment, as in "its power limit". Empty if nothing does.
  [[nodiscard]] std::string throttle_cause() const;

  /// They are counted, not compared with our own ID: in a container NVML reports the host's.
  [[nodiscard]] unsigned compute_processes() const;
  [[nodiscard]] unsigned graphics_processes() const;

 private:
  template <typename... Arguments>
  bool call(const char* function, Arguments... arguments) const;
  [[nodiscard]] unsigned count_processes(const char* function) const;

  SharedLibrary nvml_;
  void* card_ = nullptr;
};

}  // namespace warpmark
