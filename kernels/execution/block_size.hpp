#pragma once

#include <cuda_runtime_api.h>

namespace warpmark::block_size {

/// Copies a cube, a thread an element. Each side of `block` must divide `side`.
void copy_cube(const float* in, float* out, unsigned side, dim3 block, cudaStream_t stream);

}  // namespace warpmark::block_size
