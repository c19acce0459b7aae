// A warp has one instruction stream. When its lanes take different paths it runs them one after another, each with
// the other lanes switched off. Different warps can take different paths for nothing.
#include <array>
#include <utility>

#include <warpmark/launch.cuh>

#include "kernels/execution/divergence.hpp"

namespace warpmark::divergence {
namespace {

// `one` is an argument so that the compiler cannot work the loops out. Each arm has its constant in its instructions,
// and is far too long to be predicated.
template <int Path>
__device__ float long_arm(float x, float one) {
#pragma unroll 16
  for (int step = 0; step < kSteps; ++step) x = fmaf(x, one, Path + 1);
  return x;
}

template <int... Path>
__device__ float take_arm(int path, float x, float one, std::integer_sequence<int, Path...>) {
  ((x = path == Path ? long_arm<Path>(x, one) : x), ...);
  return x;
}

__global__ void long_branches(const float* in, float* out, Paths paths, float one) {
  const std::size_t i = thread_index();
  out[i] = take_arm(paths.of(i), in[i], one, std::make_integer_sequence<int, kMostPaths>());
}

__device__ const float increments[kMostPaths] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
                                                 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32};

// Paths that differ only in a value need no branch.
__global__ void table_lookup(const float* in, float* out, Paths paths, float one) {
  const std::size_t i = thread_index();
  const float increment = increments[paths.of(i)];
  float x = in[i];
#pragma unroll 16
  for (int step = 0; step < kSteps; ++step) x = fmaf(x, one, increment);
  out[i] = x;
}

// The compiler turns a branch this short into straight code that every lane runs, however the lanes are split.
__global__ void short_branches(const float* in, float* out, Paths paths, float one) {
  const std::size_t i = thread_index();
  const int path = paths.of(i);
  float x = in[i];
#pragma unroll 16
  for (int step = 0; step < kSteps; ++step) {
    if ((path + step) % 2 == 0) {
      x = fmaf(x, one, 1);
    } else {
      x += 2;
    }
  }
  out[i] = x;
}

}  // namespace

void take_paths(Branch branch, Paths paths, const float* in, DeviceSpan<float> out, cudaStream_t stream) {
  constexpr std::array kKernels{long_branches, table_lookup, short_branches};
  launch(kKernels[static_cast<int>(branch)], one_thread_each(out.size), stream, in, out.data, paths, 1.0F);
}

}  // namespace warpmark::divergence
