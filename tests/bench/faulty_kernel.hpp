#pragma once

#include <cuda_runtime_api.h>

#include <warpmark/span.hpp>

namespace warpmark::test {

enum class Fault { kNone, kOffByOne, kSkipsLast, kBadAddress, kWaits, kClaimsTooMuch, kTooLarge };

/// out = 2 × in, but for the fault.
void double_each(DeviceSpan<const float> in, float* out, Fault fault, cudaStream_t stream);

}  // namespace warpmark::test
