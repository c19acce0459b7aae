#pragma once

#include <cuda_runtime_api.h>

#include <warpmark/span.hpp>

#include "kernels/support/busy_work.hpp"

namespace warpmark::occupancy {

inline constexpr int kDotLength = 4096;

/// The dot product of each pair of vectors of `kDotLength`. The blocks share the pairs.
void dot_products(const float* a, const float* b, DeviceSpan<float> products, int blocks, int block_threads,
                  cudaStream_t stream);

inline constexpr int kThrottledThreads = 128;  // One warp for each of a multiprocessor's four schedulers.
inline constexpr int kBallast = 200;           // Registers that leave room for two such blocks.

/// What keeps blocks off a multiprocessor.
struct Throttle {
  int blocks_by_shared = 0;        ///< Each block takes so much shared memory that this many fit, if not 0.
  const float* ballast = nullptr;  ///< Each thread holds these `kBallast` zeros in registers, if not null.
};

/// Each thread splits the work's steps among 1, 2, 4 or 8 independent chains, which start at `in[i]`, `in[i] + 1`, …,
/// and stores their sum. `out` must fill whole blocks.
void run_chains(const float* in, DeviceSpan<float> out, BusyWork work, int chains, Throttle throttle,
                cudaStream_t stream);

}  // namespace warpmark::occupancy
