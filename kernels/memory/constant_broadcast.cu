// The constant cache hands one word to a whole warp. A warp that asks for n different words is served n times, where
// L1 and shared memory serve a row of 32 at once.
#include <array>

#include <warpmark/launch.cuh>

#include "kernels/memory/constant_broadcast.hpp"

namespace warpmark::constant_broadcast {
namespace {

template <typename T>
__constant__ __align__(16) T constant_table[kLargestTableBytes / sizeof(T)];

// The taught case, as with a filter's coefficients. The compiler knows each address, so a word is simply an operand.
// On Hopper it first goes to a register that the warp shares, which takes an instruction for every two words.
// A round has more words than a thread has registers, or it would load them all before the loop.
template <typename T>
__global__ void sum_fixed(T* out) {
  T sum = lane();
#pragma unroll 1
  for (int round = 0; round < kReads / kPageWords; ++round) {
#pragma unroll
    for (int n = 0; n < kPageWords; ++n) sum += constant_table<T>[n];
  }
  out[thread_index()] = sum;
}

// The compiler can see only that the index is the same in every lane, so one load serves the warp.
template <typename T>
__global__ void sum_uniform(int last_word, T* out) {
  T sum = lane();
#pragma unroll 2
  for (int first = 0; first < kReads; first += kWarpSize) {
    const T* const words = &constant_table<T>[(blockIdx.x * kReads + first) & last_word & ~(kWarpSize - 1U)];
#pragma unroll
    for (int n = 0; n < kWarpSize; ++n) sum += words[n];
  }
  out[thread_index()] = sum;
}

// The index depends on the lane. That takes a slower instruction, even where all lanes end up with the same address.
template <typename T, Source From>
__global__ void sum_by_lane(DeviceSpan<const T> table, int addresses, T* out) {
  extern __shared__ double shared_memory[];
  T* const shared_table = reinterpret_cast<T*>(shared_memory);
  const int column = lane() % addresses;
  T registers[kRowsPerPage];
  if constexpr (From == Source::kRegisters) {
#pragma unroll
    for (int row = 0; row < kRowsPerPage; ++row) registers[row] = table[row * kWarpSize + column];
  }
  if constexpr (From == Source::kShared) {
    for (int word = threadIdx.x; word < table.size; word += blockDim.x) shared_table[word] = table[word];
    __syncthreads();
  }

  const int last_word = table.size - 1;
  T sum = 0;
#pragma unroll 4
  for (int page = 0; page < kPagesRead; ++page) {
    const int top = (page * kPageWords & last_word) + column;
#pragma unroll
    for (int row = 0; row < kRowsPerPage; ++row) {
      if constexpr (From == Source::kRegisters) sum += registers[row];
      if constexpr (From == Source::kConstant) sum += constant_table<T>[top + row * kWarpSize];
      if constexpr (From == Source::kGlobal) sum += (table.data + top)[row * kWarpSize];
      if constexpr (From == Source::kShared) sum += shared_table[top + row * kWarpSize];
    }
  }
  out[thread_index()] = sum;
}

}  // namespace

template <typename T>
void set_constant_table(DeviceSpan<const T> table) {
  cuda_check(cudaMemcpyToSymbol(constant_table<T>, table.data, table.size_bytes(), 0, cudaMemcpyDeviceToDevice));
}

template <typename T>
void sum_column(Source source, DeviceSpan<const T> table, int addresses, DeviceSpan<T> out, cudaStream_t stream) {
  constexpr std::array kKernels{sum_by_lane<T, Source::kRegisters>, sum_by_lane<T, Source::kConstant>,
                                sum_by_lane<T, Source::kGlobal>, sum_by_lane<T, Source::kShared>};
  LaunchShape shape = one_thread_each(out.size);
  shape.shared_bytes = source == Source::kShared ? table.size_bytes() : 0;
  launch(kKernels[static_cast<int>(source)], shape, stream, table, addresses, out.data);
}

template <typename T>
void sum_at_fixed_indices(DeviceSpan<T> out, cudaStream_t stream) {
  launch(sum_fixed<T>, one_thread_each(out.size), stream, out.data);
}

template <typename T>
void sum_uniformly(int words, DeviceSpan<T> out, cudaStream_t stream) {
  launch(sum_uniform<T>, one_thread_each(out.size), stream, words - 1, out.data);
}

template void sum_at_fixed_indices(DeviceSpan<float>, cudaStream_t);
template void sum_at_fixed_indices(DeviceSpan<double>, cudaStream_t);
template void sum_uniformly(int, DeviceSpan<float>, cudaStream_t);
template void sum_uniformly(int, DeviceSpan<double>, cudaStream_t);
template void set_constant_table(DeviceSpan<const float>);
template void set_constant_table(DeviceSpan<const double>);
template void sum_column(Source, DeviceSpan<const float>, int, DeviceSpan<float>, cudaStream_t);
template void sum_column(Source, DeviceSpan<const double>, int, DeviceSpan<double>, cudaStream_t);

}  // namespace warpmark::constant_broadcast
