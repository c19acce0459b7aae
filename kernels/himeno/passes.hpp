// Passes over memory that read `fields.pressure`, write some planes of the new pressure to `fields.out`, and add each
// sweep's gosa to a slot of `gosa` on the card. None makes the host wait.
#pragma once

#include <cuda_runtime_api.h>

#include "kernels/himeno/stencil.hpp"

namespace warpmark::himeno {

/// One sweep, on separate coefficients.
template <typename T>
void fused_pass(const Fields<T>& fields, Planes planes, int sweeps, double* gosa, cudaStream_t stream);

/// One or `time_tiled_depth<T>()` sweeps, on interleaved coefficients.
template <typename T>
void time_tiled_pass(const Fields<T>& fields, Planes planes, int sweeps, double* gosa, cudaStream_t stream);
template <typename T>
int time_tiled_depth();

}  // namespace warpmark::himeno
