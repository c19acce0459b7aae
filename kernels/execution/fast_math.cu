// sinf and its kin are programs of dozens of instructions, right to the last bits for any argument. __sinf is one
// instruction of the special-function unit, good to about 21 bits for small ones. This file is never built with
// -use_fast_math, which would turn the first kind into the second.
#include "kernels/execution/fast_math.cuh"

namespace warpmark::fast_math {

void sum_accurately(Function function, DeviceSpan<const float> arguments, int terms, DeviceSpan<float> sums,
                    cudaStream_t stream) {
  start_sums<false>(function, arguments, terms, sums, stream);
}

void sum_by_intrinsics(Function function, DeviceSpan<const float> arguments, int terms, DeviceSpan<float> sums,
                       cudaStream_t stream) {
  start_sums<true>(function, arguments, terms, sums, stream);
}

}  // namespace warpmark::fast_math
