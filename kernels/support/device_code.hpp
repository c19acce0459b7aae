#pragma once

#include <cuda_runtime_api.h>

namespace warpmark {

/// `cudaSuccess` if there is a GPU, and this build has code that it can run.
cudaError_t device_code_status();

}  // namespace warpmark
