// A warp is cut from a block along x first. In a block 32 wide it reads one whole row of 128 bytes; in one 4 wide,
// eight half sectors. The rows on block sizes and counts run support/busy_work.cu.
#include <warpmark/launch.cuh>

#include "kernels/execution/block_size.hpp"

namespace warpmark::block_size {
namespace {

__global__ void copy_kernel(const float* in, float* out, std::size_t side) {
  const std::size_t x = blockIdx.x * blockDim.x + threadIdx.x;
  const std::size_t y = blockIdx.y * blockDim.y + threadIdx.y;
  const std::size_t z = blockIdx.z * blockDim.z + threadIdx.z;
  out[(z * side + y) * side + x] = in[(z * side + y) * side + x];
}

}  // namespace

void copy_cube(const float* in, float* out, unsigned side, dim3 block, cudaStream_t stream) {
  launch(copy_kernel, {dim3(side / block.x, side / block.y, side / block.z), block}, stream, in, out, side);
}

}  // namespace warpmark::block_size
