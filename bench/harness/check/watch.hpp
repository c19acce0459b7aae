// What the audit can see of a job's memory, and do to it. The defaults are those of a machine with no card.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "bench/harness/check/fingerprint.hpp"

namespace warpmark {

/// One allocation on the card.
struct Region {
  DeviceSpan<unsigned char> bytes;
  std::weak_ptr<const void> owner;  ///< Expires when it is freed.
  bool is_drawn = false;            ///< A `RandomBuffer`.
  /// Whether no pointer to non-const has been given out so far.
  std::function<bool()> is_constant = [] { return false; };

  [[nodiscard]] bool holds(const void* address) const {
    return address >= bytes.data && address < bytes.data + bytes.size;
  }
};

class Watch {
 public:
  Watch() = default;
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  virtual ~Watch() = default;

  /// Those that live now, without the harness's own.
  virtual std::vector<Region> regions() { return {}; }
  /// What a row on this machine must say that it could not watch.
  [[nodiscard]] virtual std::set<std::string> blind_spots() const { return {}; }

  // All of these wait for the work on the card before they start, and for their own.

  virtual std::vector<Fingerprint> fingerprints(const std::vector<DeviceSpan<unsigned char>>& /*pieces*/) { return {}; }
  /// Null if there is no room.
  virtual std::shared_ptr<const unsigned char> copy_of(const Region& /*region*/) { return nullptr; }
  virtual void put_back(const Region& /*region*/, const Contents& /*contents*/) {}
  /// Sets those bytes that differ from `start`.
  virtual void overwrite_changes(const Region& /*region*/, const Contents& /*start*/, unsigned char /*byte*/) {}
  /// Fills every `RandomBuffer` with other values than its own, or with its own again.
  virtual void draw_inputs(bool /*others*/) {}
  virtual void fill_shared_memory(unsigned char /*byte*/) {}
  /// Empty, or what has been written outside a buffer.
  virtual std::string overrun() { return ""; }

  /// From here on, what a run allocates is left as it comes: filling it would be timed.
  virtual void stop_poisoning() {}
  /// Is called when the row's own code has ended.
  virtual void after_row(const std::function<void()>& /*tidy_up*/) {}
};

}  // namespace warpmark
