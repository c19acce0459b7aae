#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <cstring>

#include <warpmark/span.hpp>

namespace warpmark::bank_conflicts {

inline constexpr int kAccesses = 4096;  // By each thread.
inline constexpr int kWidestStride = 33;

/// Some bits of a value. Summing these in place of the value keeps a card's slow `double` unit out of the timing.
template <typename T>
WARPMARK_HOST_DEVICE unsigned bits_of(T value) {
  unsigned halves[2] = {};
  memcpy(halves, &value, sizeof(T));
  return halves[0] ^ halves[1];
}

/// Each lane puts `in[lane * stride]` at that place in shared memory, and reads it `kAccesses` times.
/// `out` gets each thread's sum of bits, and must fill whole blocks. A stride of 0 is a broadcast.
template <typename T>
void load_strided(const T* in, DeviceSpan<unsigned> out, int stride, cudaStream_t stream);

/// Each lane stores `in[lane]` `kAccesses` times, and `out` gets the bits that the lane beside it stored.
template <typename T>
void store_strided(const T* in, DeviceSpan<unsigned> out, int stride, cudaStream_t stream);

}  // namespace warpmark::bank_conflicts
