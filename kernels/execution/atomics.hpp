#pragma once

#include <cuda_runtime_api.h>

#include <bit>

#include <warpmark/span.hpp>

namespace warpmark::atomics {

enum class Op { kAdd, kMinimum, kExchange, kCompareAndSwap, kSubtract, kIncrement, kAnd, kOr, kXor };
enum class Space { kGlobal, kShared };

inline constexpr int kSteps = 64;  // Atomics by each thread.

inline int first_value(Op op) { return op == Op::kAnd ? -1 : 0; }

/// It differs from thread to thread, or an even number of them would cancel.
WARPMARK_HOST_DEVICE int xor_operand(unsigned thread, int step) {
  return static_cast<int>((thread + 1) * 0x9E3779B9U * step);
}

/// Each block has `kBlockThreads` counters, which must start at `first_value`. A thread works on number `threadIdx.x %
/// addresses`. In `float` there are only `kAdd` and `kExchange`.
template <typename T>
void contend(Space space, Op op, int addresses, DeviceSpan<T> counters, cudaStream_t stream);

/// The operands are chosen so that a counter ends the same in whatever order its threads come.
inline int final_value(Op op, int addresses, int counter) {
  if (counter >= addresses) return first_value(op);
  const int threads = kBlockThreads / addresses;
  const int bits_of_steps = 2 * static_cast<int>(std::bit_floor(unsigned{kSteps})) - 1;
  if (op == Op::kAdd || op == Op::kSubtract) return (op == Op::kAdd ? threads : -threads) * (kSteps * (kSteps + 1) / 2);
  if (op == Op::kIncrement) return threads * kSteps;
  if (op == Op::kAnd || op == Op::kOr) return op == Op::kOr ? bits_of_steps : ~bits_of_steps;
  if (op != Op::kXor) return op == Op::kMinimum ? -kSteps : kSteps;
  int bits = 0;
  for (int n = 0; n < threads * kSteps; ++n) bits ^= xor_operand(counter + n / kSteps * addresses, n % kSteps + 1);
  return bits;
}

}  // namespace warpmark::atomics
