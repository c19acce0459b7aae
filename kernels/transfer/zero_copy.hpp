#pragma once

#include <cuda_runtime_api.h>

#include <warpmark/span.hpp>

namespace warpmark::zero_copy {

/// Neighbouring threads are `stride` elements apart, and between them touch every element once.
/// `count` must be a multiple of `stride`.
WARPMARK_HOST_DEVICE unsigned element_of(unsigned thread, unsigned stride, unsigned count) {
  return thread % (count / stride) * stride + thread / (count / stride);
}

/// out[thread] = pinned[its element], `reads` times over.
template <typename T>
struct Reads {
  T* pinned;
  DeviceSpan<T> out;
  unsigned stride;
  int reads;
};

template <typename T>
void copy_then_read(const Reads<T>& job, DeviceSpan<T> copy, cudaStream_t stream);

template <typename T>
void read_in_place(const Reads<T>& job, cudaStream_t stream);

}  // namespace warpmark::zero_copy
