#pragma once

#include <cmath>

#include <warpmark/kernel_log.hpp>
#include <warpmark/span.hpp>
#include <warpmark/verify.hpp>

namespace warpmark {

/// Arithmetic that takes as long as one likes, and whose result says whether all of it was done: `steps` fused
/// multiply-adds, each of which waits for the last and adds 1.
struct BusyWork {
  int steps = 0;
  float one = 1;  ///< A value and not a constant, or the compiler would simplify the steps.

  /// The result is rounded only where it passes a power of two, so it is this close to `result_for`.
  static constexpr Tolerance kTolerance{.relative = 3e-7};

  [[nodiscard]] WARPMARK_HOST_DEVICE float step(float x) const { return fmaf(x, one, 1.0F); }
  [[nodiscard]] double result_for(float x) const { return static_cast<double>(x) + steps; }
  [[nodiscard]] double flops() const { return 2.0 * steps; }

#ifdef __CUDACC__
  __device__ float operator()(float x) const {
#pragma unroll 32
    for (int n = 0; n < steps; ++n) x = step(x);
    return x;
  }
#endif
};

/// out = work(in), with the items shared evenly among the threads of `shape`. `in` may be `out`.
void run_busy_work(const float* in, DeviceSpan<float> out, BusyWork work, const LaunchShape& shape,
                   cudaStream_t stream);

/// The same with a thread for each item.
void run_busy_work(const float* in, DeviceSpan<float> out, BusyWork work, cudaStream_t stream);

}  // namespace warpmark
