// A kernel can read pinned host memory as if it were its own, and needs no copy first. But every read then crosses
// the link, again each time, and in whatever small pieces the warp asks for.
#include <warpmark/buffer.hpp>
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
void copy_then_read(const Reads<T>& job, DeviceSpan<T> copy, cudaStream_t stream) {
  copy_async(copy, job.pinned, stream);
  for (int n = 0; n < job.reads; ++n)
    launch(read_kernel<T>, one_thread_each(job.out.size), stream, copy.data, job.out, job.stride);
}

template <typename T>
void read_in_place(const Reads<T>& job, cudaStream_t stream) {
  T* mapped = nullptr;
  cuda_check(cudaHostGetDevicePointer(&mapped, job.pinned, 0));
  for (int n = 0; n < job.reads; ++n)
    launch(read_kernel<T>, one_thread_each(job.out.size), stream, mapped, job.out, job.stride);
}

template void copy_then_read(const Reads<float>&, DeviceSpan<float>, cudaStream_t);
template void copy_then_read(const Reads<double>&, DeviceSpan<double>, cudaStream_t);
template void read_in_place(const Reads<float>&, cudaStream_t);
template void read_in_place(const Reads<double>&, cudaStream_t);

}  // namespace warpmark::zero_copy
