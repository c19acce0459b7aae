#pragma once

#include <cuda_runtime_api.h>

#include <warpmark/span.hpp>

namespace warpmark::local_memory {

enum class Home {
  kRegisters,
  kIndexed,  ///< Indexed by a value that the compiler does not know, so the array is in local memory.
  kSpilled,  ///< As `kRegisters`, under a cap of 64 registers.
  kGlobal,
};

/// Too many for the cap, and more than the 64 that the compiler would keep in registers even when they are indexed.
inline constexpr int kValues = 96;
inline constexpr int kRounds = 16;
inline constexpr int kKinds = 1021;  // Threads this far apart start alike.

/// One thread's work: it keeps averaging each value of an array with the one `shift` places on.
template <typename Array>
WARPMARK_HOST_DEVICE float smooth(Array&& values, unsigned thread, int shift) {
  WARPMARK_UNROLL
  for (int n = 0; n < kValues; ++n) values[n] = static_cast<float>((thread % kKinds + 1) * (n + 1) % 64);
  WARPMARK_NO_UNROLL
  for (int round = 0; round < kRounds; ++round) {
    WARPMARK_UNROLL
    for (int n = 0; n < kValues - 1; ++n) values[n] = 0.5F * (values[n] + values[n + shift]);
  }
  float sum = 0;
  WARPMARK_UNROLL
  for (int n = 0; n < kValues; ++n) sum += static_cast<float>(n + 1) * values[n];
  return sum;
}

/// `out` must fill whole blocks. `scratch` is for `Home::kGlobal`, and holds `kValues` for each thread.
void smooth_arrays(Home home, DeviceSpan<float> out, float* scratch, cudaStream_t stream);

}  // namespace warpmark::local_memory
