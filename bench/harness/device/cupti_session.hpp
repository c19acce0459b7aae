// The card's counters over a piece of work, through CUPTI's range profiler.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace warpmark {

/// Says why, and what the cure is.
class CountersUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

using MetricValues = std::map<std::string, double>;

/// Those of `metrics` that a chip has, by CUPTI's name for it, as in `GB202`. It needs no GPU.
std::vector<std::string> metrics_on_chip(const std::string& chip, const std::vector<std::string>& metrics);

class CuptiSession {
 public:
  /// For the current device. Metrics that its chip lacks are left out. Throws `CountersUnavailable`, as `collect` does.
  explicit CuptiSession(const std::vector<std::string>& metrics);
  CuptiSession(const CuptiSession&) = delete;
  CuptiSession& operator=(const CuptiSession&) = delete;
  ~CuptiSession();

  [[nodiscard]] bool has(const std::string& metric) const;

  /// The card counts only a few things at once, so both are called several times. Both must wait for their work.
  MetricValues collect(const std::function<void()>& prepare, const std::function<void()>& run);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warpmark
