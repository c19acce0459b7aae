#include "kernels/support/host_array.hpp"

#include <cstring>
#include <new>

namespace warpmark {

Registration register_memory(DeviceSpan<float> memory) {
  cuda_check(cudaHostRegister(memory.data, memory.size_bytes(), cudaHostRegisterDefault));
  Registration registration;
  *registration.put() = memory.data;
  return registration;
}

HostArray::HostArray(HostKind kind, std::size_t count) {
  const std::size_t bytes = count * sizeof(float);
  if (kind == HostKind::kPinned || kind == HostKind::kWriteCombined) {
    pinned_ =
        detail::allocate_pinned(bytes, kind == HostKind::kPinned ? cudaHostAllocDefault : cudaHostAllocWriteCombined);
    values_ = {static_cast<float*>(static_cast<void*>(pinned_)), count};
    return;
  }
  constexpr std::size_t kPage = 4 * kKiB;  // Whole pages, so that two registrations never share one.
  require_host_memory(static_cast<double>(bytes));
  if (posix_memalign(pageable_.put(), kPage, round_up(bytes, kPage)) != 0) throw std::bad_alloc();
  values_ = {static_cast<float*>(std::memset(pageable_, detail::kPoison, bytes)), count};
  if (kind == HostKind::kRegistered) registration_ = register_memory(values_);
}

HostArray::HostArray(HostKind kind, std::size_t count, Random<float> random) : HostArray(kind, count) {
  const RandomBuffer<float> source(count, random);
  cuda_check(cudaMemcpy(values_.data, source.data(), source.size_bytes(), cudaMemcpyDeviceToHost));
}

}  // namespace warpmark
