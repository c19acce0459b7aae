#pragma once

#include <cuda_runtime_api.h>

#include <warpmark/span.hpp>

namespace warpmark::atomics {

enum class Op { kAdd, kMinimum, kExchange, kCompareAndSwap };
enum class Space { kGlobal, kShared };

inline constexpr int kSteps = 64;  // Atomics by each thread.

/// Each block has `kBlockThreads` counters, which must start at 0. A thread works on number `threadIdx.x % addresses`.
/// In `float` there are only `kAdd` and `kExchange`.
template <typename T>
void contend(Space space, Op op, int addresses, DeviceSpan<T> counters, cudaStream_t stream);

/// The operands are chosen so that a counter ends the same in whatever order its threads come.
inline int final_value(Op op, int addresses, int counter) {
  if (counter >= addresses) return 0;
  if (op == Op::kAdd) return kBlockThreads / addresses * (kSteps * (kSteps + 1) / 2);
  return op == Op::kMinimum ? -kSteps : kSteps;
}

}  // namespace warpmark::atomics
