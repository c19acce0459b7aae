// Passes over memory that read `fields.pressure`, write the new pressure to `fields.out`, and add each sweep's gosa
// to a slot of `gosa` on the card. Each returns how many of `sweeps_left` it made. None makes the host wait.
#pragma once

#include <cuda_runtime_api.h>

#include "kernels/himeno/stencil.hpp"

namespace warpmark::himeno {

/// One sweep, on separate coefficients.
template <typename T>
int fused_pass(const Fields<T>& fields, int sweeps_left, double* gosa, cudaStream_t stream);

/// Up to `time_tiled_depth<T>()` sweeps, on interleaved coefficients.
template <typename T>
int time_tiled_pass(const Fields<T>& fields, int sweeps_left, double* gosa, cudaStream_t stream);
template <typename T>
int time_tiled_depth();

}  // namespace warpmark::himeno
