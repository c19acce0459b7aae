#include "kernels/support/host_array.hpp"

#include <cstring>
#include <new>

namespace warpmark {

Registration register_memory(void* memory, std::size_t bytes) {
  cuda_check(cudaHostRegister(memory, bytes, cudaHostRegisterDefault));
  Registration registration;
  *registration.put() = memory;
  return registration;
}

HostBytes::HostBytes(HostKind kind, std::size_t bytes) {
  if (kind == HostKind::kPinned || kind == HostKind::kWriteCombined) {
    pinned_ =
        detail::allocate_pinned(bytes, kind == HostKind::kPinned ? cudaHostAllocDefault : cudaHostAllocWriteCombined);
    return;
  }
  constexpr std::size_t kPage = 4 * kKiB;  // Whole pages, so that two registrations never share one.
  require_host_memory(static_cast<double>(bytes));
  if (posix_memalign(pageable_.put(), kPage, round_up(bytes, kPage)) != 0) throw std::bad_alloc();
  std::memset(pageable_, detail::kPoison, bytes);
  if (kind == HostKind::kRegistered) registration_ = register_memory(pageable_, bytes);
}

}  // namespace warpmark
