#pragma once

#include <cmath>

#include <warpmark/kernel_log.hpp>
#include <warpmark/span.hpp>
#include <warpmark/verdict.hpp>

namespace warpmark {

/// Arithmetic that takes as long as one likes, and whose result says whether all of it was done: `steps` fused
/// multiply-adds, each of which waits for the last and adds 1.
struct BusyWork {
  int steps = 0;
  float one = 1;  ///< A value and not a constant, or the compiler would simplify the steps.

  /// The result is rounded only where it passes a power of two, so it is this close to `result_for`.
  static constexpr Tolerance kTolerance{.relative = 3e-7};

  template <typename T>
  [[nodiscard]] WARPMARK_HOST_DEVICE T step(T x) const {
    return fma(x, T{one}, T{1});
  }
  [[nodiscard]] double result_for(double x) const { return x + steps; }
  [[nodiscard]] double flops() const { return 2.0 * steps; }

#ifdef __CUDACC__
  template <typename T>
  __device__ T operator()(T x) const {
#pragma unroll 32
    for (int n = 0; n < steps; ++n) x = step(x);
    return x;
  }
#endif
};

/// out = work(in), with the items shared evenly among the threads of `shape`. `in` may be `out`.
template <typename T>
void run_busy_work(const T* in, DeviceSpan<T> out, BusyWork work, const LaunchShape& shape, cudaStream_t stream);

/// The same with a thread for each item.
template <typename T>
void run_busy_work(const T* in, DeviceSpan<T> out, BusyWork work, cudaStream_t stream);

}  // namespace warpmark
