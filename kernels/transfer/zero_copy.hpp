#pragma once

#include <cuda_runtime_api.h>

#include <warpmark/span.hpp>

namespace warpmark::zero_copy {

/// Neighbouring threads are `stride` elements apart, and between them touch every element once.
/// `count` must be a multiple of `stride`.
WARPMARK_HOST_DEVICE unsigned element_of(unsigned thread, unsigned stride, unsigned count) {
  return thread % (count / stride) * stride + thread / (count / stride);
}

/// out[thread] = in[its element]. `in` may be pinned host memory.
template <typename T>
void read_all(const T* in, DeviceSpan<T> out, unsigned stride, cudaStream_t stream);

}  // namespace warpmark::zero_copy
