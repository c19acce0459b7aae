// Owning buffers. Memory that the card can reach starts filled with 0xFF, which reads as NaN or -1, so that an element
// that nothing wrote fails its check.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

#include <warpmark/allocation.hpp>
#include <warpmark/detail/read_log.hpp>
#include <warpmark/error.hpp>
#include <warpmark/handles.hpp>
#include <warpmark/span.hpp>

namespace warpmark {

namespace detail {
Owned<void*, cudaFreeHost> allocate_pinned(std::size_t bytes, unsigned flags);
void free_host(void* memory);
Owned<void*, free_host> allocate_host(std::size_t bytes);
}  // namespace detail

/// Throws `CannotRun` unless `bytes` fit. Managed memory may take a quarter of what is free: more can hang a shared
/// card.
void require_device_memory(double bytes, Memory memory = Memory::kDevice);

/// Throws `CannotRun` unless `bytes` fit. Linux would grant the request, and kill the process when it is used.
void require_host_memory(double bytes);

/// `cudaMemcpyAsync` between any two kinds of memory. It takes the size from `to`.
template <typename T>
void copy_async(DeviceSpan<T> to, const std::type_identity_t<T>* from, cudaStream_t stream) {
  cuda_check(cudaMemcpyAsync(to.data, from, to.size_bytes(), cudaMemcpyDefault, stream));
}

template <typename T>
class DeviceBuffer {
 public:
  explicit DeviceBuffer(std::size_t count, Memory memory = Memory::kDevice)
      : memory_(detail::Allocation::make(count, sizeof(T), memory)), size_(count) {}

  explicit DeviceBuffer(const std::vector<T>& values) : DeviceBuffer(values.size()) {
    cuda_check(cudaMemcpy(memory_->address(), values.data(), size_bytes(), cudaMemcpyHostToDevice));
  }

  DeviceBuffer(DeviceBuffer&&) noexcept = default;
  DeviceBuffer& operator=(DeviceBuffer&&) noexcept = default;
  ~DeviceBuffer() = default;

  [[nodiscard]] T* data() {
    if (memory_) memory_->writable.store(true, std::memory_order_relaxed);
    return address();
  }
  [[nodiscard]] const T* data() const { return address(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t size_bytes() const { return size_ * sizeof(T); }
  [[nodiscard]] DeviceSpan<T> view() { return {data(), size_}; }
  [[nodiscard]] DeviceSpan<const T> view() const { return {data(), size_}; }
  [[nodiscard]] DeviceSpan<const T> const_view() const { return view(); }

  void zero(cudaStream_t stream) { cuda_check(cudaMemsetAsync(data(), 0, size_bytes(), stream)); }

  /// Declares it filled: a job that changes it from here on fails. Taking a pointer to non-const undoes that.
  void freeze() { memory_->writable = false; }

  /// Waits for the work that is queued.
  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> values(size_);
    cuda_check(cudaMemcpy(values.data(), data(), size_bytes(), cudaMemcpyDefault));
    detail::ReadLog::note(data(), size_bytes(), false);
    return values;
  }

 private:
  template <typename>
  friend class RandomBuffer;

  [[nodiscard]] T* address() const { return memory_ ? static_cast<T*>(memory_->address()) : nullptr; }

  std::shared_ptr<detail::Allocation> memory_;  // Shared only so that the harness can tell when it is gone.
  std::size_t size_;
};

/// Ordinary host memory, in huge pages where Linux has them. It is not filled, so that its pages come to lie near the
/// cores that write them first.
template <typename T>
class HostBuffer {
 public:
  explicit HostBuffer(std::size_t count) : memory_(detail::allocate_host(count * sizeof(T))), size_(count) {}

  [[nodiscard]] T* data() const { return static_cast<T*>(static_cast<void*>(memory_)); }
  [[nodiscard]] std::size_t size() const { return size_; }
  T& operator[](std::size_t index) const { return data()[index]; }

 private:
  Owned<void*, detail::free_host> memory_;
  std::size_t size_;
};

/// Page-locked host memory. The card can address it too, through `view()`.
template <typename T>
class PinnedBuffer {
 public:
  explicit PinnedBuffer(std::size_t count, unsigned flags = cudaHostAllocDefault)
      : memory_(detail::allocate_pinned(count * sizeof(T), flags)), size_(count) {}

  [[nodiscard]] T* data() const { return static_cast<T*>(static_cast<void*>(memory_)); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t size_bytes() const { return size_ * sizeof(T); }
  [[nodiscard]] DeviceSpan<T> view() const { return {data(), size_}; }
  T& operator[](std::size_t index) const { return data()[index]; }

 private:
  Owned<void*, cudaFreeHost> memory_;
  std::size_t size_;
};

}  // namespace warpmark
