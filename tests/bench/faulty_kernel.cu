#include <warpmark/launch.cuh>

#include "tests/bench/faulty_kernel.hpp"

namespace warpmark::test {
namespace {

__global__ void doubling(DeviceSpan<const float> in, float* out, Fault fault) {
  const std::size_t i = thread_index();
  if (i >= in.size || (fault == Fault::kSkipsLast && i == in.size - 1)) return;
  out[i] = 2 * in[i] + (fault == Fault::kOffByOne && i == 777 ? 1 : 0);
}

}  // namespace

void double_each(DeviceSpan<const float> in, float* out, Fault fault, cudaStream_t stream) {
  launch(doubling, one_thread_each(in.size), stream, in, out, fault);
}

}  // namespace warpmark::test
