// Finding a GPU that works, or the one sentence that says why there is none.
#pragma once

#include <cuda_runtime_api.h>

#include <optional>
#include <string>

namespace warpmark {

struct Gpu {
  int index = 0;
  cudaDeviceProp properties{};
};

struct GpuSearch {
  std::optional<Gpu> gpu;
  std::string why_not;
};

/// The ranks on a host take its GPUs in turn.
int gpu_of_rank(int local_rank);

/// Makes the device current. Throws `UsageError` if there are GPUs, but none with this index.
GpuSearch open_gpu(int index);

/// Versions are as CUDA gives them: 13000 for 13.0, and 0 for no driver.
std::string explain_no_gpu(cudaError_t status, int driver_version, int toolkit_version);
std::string explain_no_code(const Gpu& gpu);

std::string cuda_version_text(int version);
int cuda_driver_version();

/// After some errors, such as a bad address in a kernel, every later CUDA call of the process fails.
bool context_is_lost();

/// At its nominal clock. None for a kind of card that is newer than this program.
std::optional<double> nominal_float_flops(int device);

}  // namespace warpmark
