#pragma once

#include <cuda_runtime_api.h>

namespace warpmark {

/// `cudaSuccess` if there is a GPU, and this build has code that it can run.
cudaError_t device_code_status();

/// The same for another GPU, on which it starts a context.
bool has_code_for(int device);

}  // namespace warpmark
