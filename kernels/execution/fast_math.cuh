// The kernels of fast_math.cu, which fast_math_flag.cu compiles a second time.
#pragma once

#include <array>
#include <cmath>

#include <warpmark/launch.cuh>

#include "kernels/execution/fast_math.hpp"

namespace warpmark::fast_math {
namespace {

template <Function F, bool Intrinsic>
__device__ float evaluate(float x, float operand) {
  if constexpr (F == Function::kSin) return Intrinsic ? __sinf(x) : sinf(x);
  if constexpr (F == Function::kExp) return Intrinsic ? __expf(x) : expf(x);
  if constexpr (F == Function::kLog) return Intrinsic ? __logf(x) : logf(x);
  if constexpr (F == Function::kPow) return Intrinsic ? __powf(x, operand) : powf(x, operand);
  if constexpr (F == Function::kDivide) return Intrinsic ? __fdividef(operand, x) : operand / x;
}

template <Function F, bool Intrinsic>
__global__ void sum_kernel(DeviceSpan<const float> arguments, float operand, int terms, DeviceSpan<float> sums) {
  if (thread_index() >= sums.size) return;
  float x = arguments[thread_index() % arguments.size];
  float sum = 0;
#pragma unroll 8
  for (int term = 0; term < terms; ++term, x += kSpacing) sum += evaluate<F, Intrinsic>(x, operand);
  sums[thread_index()] = sum;
}

template <bool Intrinsic>
constexpr std::array kKernels{sum_kernel<Function::kSin, Intrinsic>, sum_kernel<Function::kExp, Intrinsic>,
                              sum_kernel<Function::kLog, Intrinsic>, sum_kernel<Function::kPow, Intrinsic>,
                              sum_kernel<Function::kDivide, Intrinsic>};

template <bool Intrinsic>
void start_sums(Function function, DeviceSpan<const float> arguments, int terms, DeviceSpan<float> sums,
                cudaStream_t stream) {
  launch(kKernels<Intrinsic>[static_cast<int>(function)], one_thread_each(sums.size), stream, arguments, kOperand,
         terms, sums);
}

}  // namespace
}  // namespace warpmark::fast_math
