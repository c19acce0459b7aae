#pragma once

#include <cuda_runtime_api.h>

#include <warpmark/buffer.hpp>
#include <warpmark/span.hpp>

namespace warpmark::reduction {

enum class Method { kGlobalAtomics, kSharedTree, kWarpShuffle };

/// *sum = the sum of `in`, whose size is a multiple of 16 bytes. For the two methods that reduce a block, each thread
/// first adds up `packs` loads of 16 bytes by itself.
template <typename T>
void reduce(Method method, int packs, DeviceSpan<const T> in, T* sum, cudaStream_t stream);

/// The same by CUB. `scratch` is made as large as CUB wants it.
template <typename T>
void reduce_with_cub(DeviceSpan<const T> in, T* sum, DeviceBuffer<char>& scratch, cudaStream_t stream);

}  // namespace warpmark::reduction
