#pragma once

#include <cuda_runtime_api.h>

#include <warpmark/span.hpp>

namespace warpmark::bandwidth {

enum class Op {
  kRead,   ///< out[w] = the sum of what warp w read from a
  kWrite,  ///< out = kScale
  kCopy,   ///< out = a
  kTriad,  ///< out = a + kScale b
};

inline constexpr int kScale = 3;

template <typename T>
struct Arrays {
  DeviceSpan<const T> a;
  DeviceSpan<const T> b;
  DeviceSpan<T> out;
};

/// Goes over the arrays `passes` times, each thread taking `width` bytes: 4, 8 or 16. They must fill whole blocks.
template <typename T>
void stream_through(Op op, const Arrays<T>& arrays, int width, int passes, cudaStream_t stream);

/// A copy with as many bytes in flight as at width 16, but in four loads of 4 bytes. The arrays must fill whole blocks.
void copy_by_scalars(const float* in, DeviceSpan<float> out, cudaStream_t stream);

}  // namespace warpmark::bandwidth
