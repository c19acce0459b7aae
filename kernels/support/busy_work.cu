#include <warpmark/launch.cuh>

#include "kernels/support/busy_work.hpp"

namespace warpmark {
namespace {

template <typename T>
__global__ void busy_kernel(const T* in, DeviceSpan<T> out, BusyWork work) {
  for (std::size_t i = thread_index(); i < out.size; i += thread_count()) out[i] = work(in[i]);
}

}  // namespace

template <typename T>
void run_busy_work(const T* in, DeviceSpan<T> out, BusyWork work, const LaunchShape& shape, cudaStream_t stream) {
  launch(busy_kernel<T>, shape, stream, in, out, work);
}

template <typename T>
void run_busy_work(const T* in, DeviceSpan<T> out, BusyWork work, cudaStream_t stream) {
  run_busy_work(in, out, work, one_thread_each(out.size), stream);
}

template void run_busy_work(const float*, DeviceSpan<float>, BusyWork, const LaunchShape&, cudaStream_t);
template void run_busy_work(const float*, DeviceSpan<float>, BusyWork, cudaStream_t);
template void run_busy_work(const double*, DeviceSpan<double>, BusyWork, cudaStream_t);

}  // namespace warpmark
