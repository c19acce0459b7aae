#pragma once

#include <cstddef>

#include <warpmark/buffer.hpp>
#include <warpmark/random.hpp>
#include <warpmark/span.hpp>
#include <warpmark/verify.hpp>

namespace warpmark {

enum class HostKind {
  kPageable,       ///< From malloc. The driver copies it through a pinned buffer of its own.
  kPinned,         ///< From cudaHostAlloc. The card reaches it directly.
  kRegistered,     ///< From malloc, then pinned where it lies by cudaHostRegister.
  kWriteCombined,  ///< Pinned, and kept out of the CPU's caches.
};

/// Keeps ordinary memory pinned while it lives.
using Registration = Owned<void*, cudaHostUnregister>;
Registration register_memory(DeviceSpan<float> memory);

/// Floats in one kind of host memory. Every page has been written once, with NaN.
class HostArray {
 public:
  HostArray(HostKind kind, std::size_t count);
  /// With element `i` set to `random(i)`.
  HostArray(HostKind kind, std::size_t count, Random<float> random);

  [[nodiscard]] float* data() const { return values_.data; }
  [[nodiscard]] DeviceSpan<float> view() const { return values_; }

  /// Checks it by way of the card, since the CPU reads write-combined memory at a crawl.
  template <typename Expected>
  [[nodiscard]] Verdict holds(const Expected& expected, Tolerance tolerance = {}) const {
    DeviceBuffer<float> copy(values_.size);
    copy_async(copy.view(), values_.data, nullptr);
    return matches(copy, expected, tolerance);
  }

 private:
  Owned<void*, detail::free_host> pageable_;
  Registration registration_;
  Owned<void*, cudaFreeHost> pinned_;
  DeviceSpan<float> values_;
};

}  // namespace warpmark
