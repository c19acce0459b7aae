// Seeing what the card runs and what is allocated on it, through CUPTI's activity and callback interfaces.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <vector>

#include "bench/harness/device/activity.hpp"
#include "bench/harness/device/ledger.hpp"

namespace warpmark {

/// Says why, and what the cure is.
class TracingUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// CUPTI takes one subscriber, so a process has one of these at a time.
class Tracer {
 public:
  /// For the current context. It starts attached. Throws `TracingUnavailable`, as `attach` and `trace` do.
  Tracer();

  /// While it is attached, the ledger hears of every allocation, and each launch takes the host longer.
  void attach();
  /// Does nothing while a graph lives that has been traced: CUPTI has changed it, and it would crash without.
  void detach();
  [[nodiscard]] bool is_attached() const { return subscriber_ != nullptr; }

  /// All that the card does for `work`, which must wait for it.
  std::vector<Activity> trace(const std::function<void()>& work);

  /// What a trace calls that stream.
  [[nodiscard]] std::optional<std::uint32_t> id_of(CUstream stream) const;

  Ledger& ledger() { return ledger_; }

 private:
  struct Unsubscribe {
    void operator()(void* subscriber) const;
  };

  Ledger ledger_;
  std::unique_ptr<void, Unsubscribe> subscriber_;
};

}  // namespace warpmark
