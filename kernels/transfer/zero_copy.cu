// A kernel can read pinned host memory as if it were its own, and needs no copy first. But every read then crosses
// the link, again each time, and in whatever small pieces the warp asks for.
#include <warpmark/launch.cuh>

#include "kernels/transfer/zero_copy.hpp"

namespace warpmark::zero_copy {
namespace {

template <typename T>
__global__ void read_kernel(const T* in, DeviceSpan<T> out, unsigned stride) {
  if (thread_index() < out.size) out[thread_index()] = in[element_of(thread_index(), stride, out.size)];
}

}  // namespace

template <typename T>
void read_all(const T* in, DeviceSpan<T> out, unsigned stride, cudaStream_t stream) {
  launch(read_kernel<T>, one_thread_each(out.size), stream, in, out, stride);
}

template void read_all(const float*, DeviceSpan<float>, unsigned, cudaStream_t);
template void read_all(const double*, DeviceSpan<double>, unsigned, cudaStream_t);

}  // namespace warpmark::zero_copy
