#pragma once

#include <cuda_runtime_api.h>

namespace warpmark::transpose {

enum class Method { kNaive, kSharedTile, kPaddedTile, kCublas };

/// `out` (columns × rows) becomes the transpose of `in` (rows × columns).
template <typename T>
void transpose(Method method, const T* in, T* out, int rows, int columns, cudaStream_t stream);

}  // namespace warpmark::transpose
