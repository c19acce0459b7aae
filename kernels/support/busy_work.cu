#include <warpmark/launch.cuh>

#include "kernels/support/busy_work.hpp"

namespace warpmark {
namespace {

__global__ void busy_kernel(const float* in, DeviceSpan<float> out, BusyWork work) {
  for (std::size_t i = thread_index(); i < out.size; i += thread_count()) out[i] = work(in[i]);
}

}  // namespace

void run_busy_work(const float* in, DeviceSpan<float> out, BusyWork work, const LaunchShape& shape,
                   cudaStream_t stream) {
  launch(busy_kernel, shape, stream, in, out, work);
}

void run_busy_work(const float* in, DeviceSpan<float> out, BusyWork work, cudaStream_t stream) {
  run_busy_work(in, out, work, one_thread_each(out.size), stream);
}

}  // namespace warpmark
