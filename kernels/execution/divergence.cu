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
template <int Path, typename T>
__device__ T long_arm(T x, T one) {
#pragma unroll 16
  for (int step = 0; step < kSteps; ++step) x = fma(x, one, T{Path + 1});
  return x;
}

template <typename T, int... Path>
__device__ T take_arm(int path, T x, T one, std::integer_sequence<int, Path...>) {
  ((x = path == Path ? long_arm<Path>(x, one) : x), ...);
  return x;
}

template <typename T>
__global__ void long_branches(const T* in, T* out, Paths paths, T one) {
  const std::size_t i = thread_index();
  out[i] = take_arm(paths.of(i), in[i], one, std::make_integer_sequence<int, kMostPaths>());
}

__device__ const float increments[kMostPaths] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
                                                 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32};

// Paths that differ only in a value need no branch.
template <typename T>
__global__ void table_lookup(const T* in, T* out, Paths paths, T one) {
  const std::size_t i = thread_index();
  const T increment = increments[paths.of(i)];
  T x = in[i];
#pragma unroll 16
  for (int step = 0; step < kSteps; ++step) x = fma(x, one, increment);
  out[i] = x;
}

// The compiler turns a branch this short into straight code that every lane runs, however the lanes are split.
template <typename T>
__global__ void short_branches(const T* in, T* out, Paths paths, T one) {
  const std::size_t i = thread_index();
  const int path = paths.of(i);
  T x = in[i];
#pragma unroll 16
  for (int step = 0; step < kSteps; ++step) {
    if ((path + step) % 2 == 0) {
      x = fma(x, one, T{1});
    } else {
      x += 2;
    }
  }
  out[i] = x;
}

}  // namespace

template <typename T>
void take_paths(Branch branch, Paths paths, const T* in, DeviceSpan<T> out, cudaStream_t stream) {
  constexpr std::array kKernels{long_branches<T>, table_lookup<T>, short_branches<T>};
  launch(kKernels[static_cast<int>(branch)], one_thread_each(out.size), stream, in, out.data, paths, T{1});
}

template void take_paths(Branch, Paths, const float*, DeviceSpan<float>, cudaStream_t);
template void take_paths(Branch, Paths, const double*, DeviceSpan<double>, cudaStream_t);

}  // namespace warpmark::divergence
