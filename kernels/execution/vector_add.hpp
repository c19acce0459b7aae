#pragma once

#include <cuda_runtime_api.h>

#include <warpmark/span.hpp>

namespace warpmark::vector_add {

enum class Grid { kOneThread, kOneBlock, kFullGrid, kGridStride };

/// sum = a + b
template <typename T>
void add(Grid grid, const T* a, const T* b, DeviceSpan<T> sum, cudaStream_t stream);

}  // namespace warpmark::vector_add
