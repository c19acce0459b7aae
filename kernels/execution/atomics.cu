// An atomic reads, changes and writes a word as one step, so those on the same word take turns. Global ones are done
// in L2, and shared ones in the multiprocessor.
#include <array>
#include <type_traits>

#include <warpmark/launch.cuh>

#include "kernels/execution/atomics.hpp"

namespace warpmark::atomics {
namespace {

constexpr unsigned kNeverReached = 1U << 30U;  // Where atomicInc would start again from 0.

template <Op Operation, typename T>
__device__ void hammer(T* counter) {
#pragma unroll 8
  for (int step = 1; step <= kSteps; ++step) {
    if constexpr (Operation == Op::kAdd) atomicAdd(counter, static_cast<T>(step));
    if constexpr (Operation == Op::kExchange) atomicExch(counter, static_cast<T>(step));
    if constexpr (std::is_integral_v<T>) {
      if constexpr (Operation == Op::kMinimum) atomicMin(counter, -step);
      if constexpr (Operation == Op::kCompareAndSwap) atomicCAS(counter, step - 1, step);
      if constexpr (Operation == Op::kSubtract) atomicSub(counter, step);
      if constexpr (Operation == Op::kIncrement) atomicInc(reinterpret_cast<unsigned*>(counter), kNeverReached);
      if constexpr (Operation == Op::kAnd) atomicAnd(counter, ~step);
      if constexpr (Operation == Op::kOr) atomicOr(counter, step);
      if constexpr (Operation == Op::kXor) atomicXor(counter, xor_operand(threadIdx.x, step));
    }
  }
}

// `addresses` is an argument: if the compiler knew that a warp has one address, it would make one atomic of its 32.
template <Op Operation, typename T>
__global__ void in_global(T* counters, int addresses) {
  hammer<Operation>(counters + std::size_t{blockIdx.x} * kBlockThreads + threadIdx.x % addresses);
}

template <Op Operation, typename T>
__global__ void in_shared(T* counters, int addresses) {
  __shared__ T own[kBlockThreads];
  own[threadIdx.x] = counters[thread_index()];
  __syncthreads();
  hammer<Operation>(own + threadIdx.x % addresses);
  __syncthreads();
  counters[thread_index()] = own[threadIdx.x];
}

template <Op Operation, typename T>
auto kernel_in(Space space) {
  return space == Space::kGlobal ? in_global<Operation, T> : in_shared<Operation, T>;
}

}  // namespace

template <typename T>
void contend(Space space, Op op, int addresses, DeviceSpan<T> counters, cudaStream_t stream) {
  const std::array kernels{kernel_in<Op::kAdd, T>(space),      kernel_in<Op::kMinimum, T>(space),
                           kernel_in<Op::kExchange, T>(space), kernel_in<Op::kCompareAndSwap, T>(space),
                           kernel_in<Op::kSubtract, T>(space), kernel_in<Op::kIncrement, T>(space),
                           kernel_in<Op::kAnd, T>(space),      kernel_in<Op::kOr, T>(space),
                           kernel_in<Op::kXor, T>(space)};
  launch(kernels[static_cast<int>(op)], one_thread_each(counters.size), stream, counters.data, addresses);
}

template void contend(Space, Op, int, DeviceSpan<int>, cudaStream_t);
template void contend(Space, Op, int, DeviceSpan<float>, cudaStream_t);

}  // namespace warpmark::atomics
