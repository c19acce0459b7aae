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
Registration register_memory(void* memory, std::size_t bytes);

/// Bytes in one kind of host memory. Every page has been written once, with what reads as NaN.
class HostBytes {
 public:
  HostBytes(HostKind kind, std::size_t bytes);
  [[nodiscard]] void* data() const { return pinned_ == nullptr ? static_cast<void*>(pageable_) : pinned_; }

 private:
  Owned<void*, detail::free_host> pageable_;
  Registration registration_;
  Owned<void*, cudaFreeHost> pinned_;
};

template <typename T>
class HostArray {
 public:
  HostArray(HostKind kind, std::size_t count) : bytes_(kind, count * sizeof(T)), size_(count) {}

  /// With element `i` set to `random(i)`.
  HostArray(HostKind kind, std::size_t count, Random<T> random) : HostArray(kind, count) {
    const RandomBuffer<T> source(count, random);
    cuda_check(cudaMemcpy(data(), source.data(), source.size_bytes(), cudaMemcpyDeviceToHost));
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(bytes_.data()); }
  [[nodiscard]] DeviceSpan<T> view() const { return {data(), size_}; }

  /// Checks it by way of the card, since the CPU reads write-combined memory at a crawl.
  template <typename Expected>
  [[nodiscard]] Verdict holds(const Expected& expected, Tolerance tolerance = {}) const {
    DeviceBuffer<T> copy(size_);
    copy_async(copy.view(), data(), nullptr);
    return matches(copy, expected, tolerance);
  }

 private:
  HostBytes bytes_;
  std::size_t size_;
};

}  // namespace warpmark
