#pragma once

#include <cuda_runtime_api.h>

#include <warpmark/span.hpp>

namespace warpmark::barrier {

inline constexpr int kRounds = 2048;
inline constexpr int kStepsPerRound = 16;

/// out = in + kRounds × kStepsPerRound, one step at a time, with or without a barrier after each round.
/// `out` must fill whole blocks.
void run_rounds(bool with_barriers, const float* in, DeviceSpan<float> out, int block_threads, cudaStream_t stream);

/// One block of these keeps a multiprocessor busy, unless its warps wait.
inline constexpr int kUnevenThreads = 512;

/// The same with twice the steps, in blocks of `kUnevenThreads`. In each round one warp has all of the extra ones.
void run_uneven_rounds(bool with_barriers, const float* in, DeviceSpan<float> out, cudaStream_t stream);

}  // namespace warpmark::barrier
