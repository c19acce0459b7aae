// One GPU thread is far slower than a CPU core, and one block uses one multiprocessor of a hundred. The kernel is the
// same in all four variants: only the grid that it is launched with changes.
#include <warpmark/launch.cuh>

#include "kernels/execution/vector_add.hpp"

namespace warpmark::vector_add {
namespace {

template <typename T>
__global__ void add_kernel(const T* __restrict__ a, const T* __restrict__ b, DeviceSpan<T> sum) {
  for (std::size_t i = thread_index(); i < sum.size; i += thread_count()) sum[i] = a[i] + b[i];
}

}  // namespace

template <typename T>
void add(Grid grid, const T* a, const T* b, DeviceSpan<T> sum, cudaStream_t stream) {
  LaunchShape shape{1, 1};
  if (grid == Grid::kOneBlock) shape = {1, 1024};
  if (grid == Grid::kFullGrid) shape = one_thread_each(sum.size);
  if (grid == Grid::kGridStride) shape = one_wave(add_kernel<T>);
  launch(add_kernel<T>, shape, stream, a, b, sum);
}

template void add(Grid, const float*, const float*, DeviceSpan<float>, cudaStream_t);

}  // namespace warpmark::vector_add
