// A kernel can read pinned host memory as if it were its own, and needs no copy first. But every read then crosses
// the link, again each time, and in whatever small pieces the warp asks for.
#include <warpmark/launch.cuh>

#include "kernels/transfer/zero_copy.hpp"

namespace warpmark::zero_copy {
namespace {

__global__ void read_kernel(const float* in, DeviceSpan<float> out, unsigned stride) {
  if (thread_index() < out.size) out[thread_index()] = in[element_of(thread_index(), stride, out.size)];
}

}  // namespace

void read_all(const float* in, DeviceSpan<float> out, unsigned stride, cudaStream_t stream) {
  launch(read_kernel, one_thread_each(out.size), stream, in, out, stride);
}

}  // namespace warpmark::zero_copy
