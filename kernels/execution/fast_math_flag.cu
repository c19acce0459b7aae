// The build gives this file, and no other, -use_fast_math. Its source asks for the accurate functions.
#include "kernels/execution/fast_math.cuh"

namespace warpmark::fast_math {

void sum_under_flag(Function function, DeviceSpan<const float> arguments, int terms, DeviceSpan<float> sums,
                    cudaStream_t stream) {
  start_sums<false>(function, arguments, terms, sums, stream);
}

}  // namespace warpmark::fast_math
