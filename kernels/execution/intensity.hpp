#pragma once

#include <cuda_runtime_api.h>

#include <warpmark/span.hpp>

#include "kernels/support/busy_work.hpp"

namespace warpmark::intensity {

/// out = work(in). The arrays must fill whole blocks, at 16 bytes a thread.
void stream_and_compute(DeviceSpan<const float> in, DeviceSpan<float> out, BusyWork work, cudaStream_t stream);

}  // namespace warpmark::intensity
