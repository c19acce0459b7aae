// Registers have no addresses. An array that is indexed at run time, or that does not fit, goes to "local" memory,
// which is private to its thread but lies in DRAM, behind the same caches as global memory.
#include <warpmark/launch.cuh>

#include "kernels/memory/local_memory.hpp"

namespace warpmark::local_memory {
namespace {

// A promise of `MostThreads` a block caps each thread's registers at 65,536 / MostThreads.
template <int MostThreads>
__global__ void __launch_bounds__(MostThreads, 1) fixed_indices(float* out) {
  float values[kValues];
  out[thread_index()] = smooth(values, thread_index(), 1);
}

__global__ void variable_indices(float* out, int shift) {
  float values[kValues];
  out[thread_index()] = smooth(values, thread_index(), shift);
}

/// Interleaved as local memory is, so that a warp's accesses coalesce.
struct GlobalArray {
  float* first;
  __device__ float& operator[](int n) const { return first[n * kWarpSize]; }
};

__global__ void in_global_memory(float* out, float* scratch, int shift) {
  const GlobalArray values{scratch + thread_index() / kWarpSize * kWarpSize * kValues + lane()};
  out[thread_index()] = smooth(values, thread_index(), shift);
}

}  // namespace

void smooth_arrays(Home home, DeviceSpan<float> out, float* scratch, cudaStream_t stream) {
  const LaunchShape shape = one_thread_each(out.size);
  if (home == Home::kRegisters) launch(fixed_indices<kBlockThreads>, shape, stream, out.data);
  if (home == Home::kSpilled) launch(fixed_indices<1024>, shape, stream, out.data);
  if (home == Home::kIndexed) launch(variable_indices, shape, stream, out.data, 1);
  if (home == Home::kGlobal) launch(in_global_memory, shape, stream, out.data, scratch, 1);
}

}  // namespace warpmark::local_memory
