// A warp has one instruction stream. When its lanes take different paths it runs them one after another, each with
// the other lanes switched off. Different warps can take different paths for nothing.
#include <warpmark/launch.cuh>

#include "kernels/execution/divergence.hpp"

namespace warpmark::divergence {
namespace {

// `one` is an argument so that the compiler cannot work the loops out. Each arm has its constant in its instructions,
// and is far too long to be predicated.
template <int Path, typename T>
__device__ T arm(T x, T one) {
#pragma unroll 16
  for (int step = 0; step < kSteps; ++step) x = fma(x, one, T{Path + 1});
  return x;
}

template <typename T>
__device__ T take_path(int path, T x, T one) {
  // clang-format off
  switch (path) {
    case  0: return arm< 0>(x, one); case  1: return arm< 1>(x, one); case  2: return arm< 2>(x, one);
    case  3: return arm< 3>(x, one); case  4: return arm< 4>(x, one); case  5: return arm< 5>(x, one);
    case  6: return arm< 6>(x, one); case  7: return arm< 7>(x, one); case  8: return arm< 8>(x, one);
    case  9: return arm< 9>(x, one); case 10: return arm<10>(x, one); case 11: return arm<11>(x, one);
    case 12: return arm<12>(x, one); case 13: return arm<13>(x, one); case 14: return arm<14>(x, one);
    case 15: return arm<15>(x, one); case 16: return arm<16>(x, one); case 17: return arm<17>(x, one);
    case 18: return arm<18>(x, one); case 19: return arm<19>(x, one); case 20: return arm<20>(x, one);
    case 21: return arm<21>(x, one); case 22: return arm<22>(x, one); case 23: return arm<23>(x, one);
    case 24: return arm<24>(x, one); case 25: return arm<25>(x, one); case 26: return arm<26>(x, one);
    case 27: return arm<27>(x, one); case 28: return arm<28>(x, one); case 29: return arm<29>(x, one);
    case 30: return arm<30>(x, one); default: return arm<31>(x, one);
  }
  // clang-format on
}

template <typename T>
__global__ void split_by_lane(const T* in, T* out, int paths, T one) {
  const int path = static_cast<int>(thread_index()) % paths;
  out[thread_index()] = take_path(path, in[thread_index()], one);
}

template <typename T>
__global__ void split_by_warp(const T* in, T* out, int paths, T one) {
  const int path = static_cast<int>(thread_index()) / kWarpSize % paths;
  out[thread_index()] = take_path(path, in[thread_index()], one);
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
  const LaunchShape shape = one_thread_each(out.size);
  if (branch == Branch::kLong) {
    launch(paths.split == Split::kByLane ? split_by_lane<T> : split_by_warp<T>, shape, stream, in, out.data,
           paths.count, T{1});
  } else {
    launch(branch == Branch::kTable ? table_lookup<T> : short_branches<T>, shape, stream, in, out.data, paths, T{1});
  }
}

template void take_paths(Branch, Paths, const float*, DeviceSpan<float>, cudaStream_t);
template void take_paths(Branch, Paths, const double*, DeviceSpan<double>, cudaStream_t);

}  // namespace warpmark::divergence
