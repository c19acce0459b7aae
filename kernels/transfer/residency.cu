// Two warps cannot use a GPU well, and a CPU would do this step faster. But its input is on the card, and so is the
// step that needs its output: what counts is whether the CPU wins by more than the two copies cost.
#include <warpmark/launch.cuh>

#include "kernels/transfer/residency.hpp"

namespace warpmark::residency {
namespace {

constexpr int kBatch = 32;  // Loads in flight, since there are no other warps to hide their latency.

// `values.size` must be a multiple of kBatch × kColumns.
__global__ void running_sums(DeviceSpan<float> values) {
  float sum = 0;
  for (std::size_t first = threadIdx.x; first < values.size; first += kBatch * kColumns) {
    float batch[kBatch];
#pragma unroll
    for (int n = 0; n < kBatch; ++n) batch[n] = values[first + n * kColumns];
#pragma unroll
    for (int n = 0; n < kBatch; ++n) values[first + n * kColumns] = sum += batch[n];
  }
}

}  // namespace

void running_sums_on_card(DeviceSpan<float> values, cudaStream_t stream) {
  launch(running_sums, {1, kColumns}, stream, values);
}

}  // namespace warpmark::residency
