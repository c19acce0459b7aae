// In a packed image of odd width, most rows start in the middle of a sector, and each warp touches one sector more
// than it needs. cudaMallocPitch pads the rows so that all start aligned. The kernel is the same.
#include <warpmark/launch.cuh>

#include "kernels/memory/pitch.hpp"

namespace warpmark::pitch {
namespace {

constexpr int kRowsPerThread = 4;  // Loads in flight.

template <typename T>
__global__ void negate_kernel(Image<T> image) {
  const std::size_t x = thread_index();
  const std::size_t top = std::size_t{blockIdx.y} * kRowsPerThread;
  if (x >= image.width) return;
  T values[kRowsPerThread];
#pragma unroll
  for (int n = 0; n < kRowsPerThread; ++n)
    values[n] = top + n < image.height ? image.data[(top + n) * image.pitch + x] : 0;
#pragma unroll
  for (int n = 0; n < kRowsPerThread; ++n) {
    if (top + n < image.height) image.data[(top + n) * image.pitch + x] = -values[n];
  }
}

}  // namespace

template <typename T>
void negate(const Image<T>& image, cudaStream_t stream) {
  LaunchShape shape = one_thread_each(image.width);
  shape.grid.y = ceil_div<std::size_t>(image.height, kRowsPerThread);
  launch(negate_kernel<T>, shape, stream, image);
}

template void negate(const Image<float>&, cudaStream_t);

}  // namespace warpmark::pitch
