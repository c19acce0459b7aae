#include "bench/harness/device/gpu.hpp"

#include <algorithm>
#include <cstdlib>

#include <warpmark/detail/card_spec.hpp>
#include <warpmark/detail/device_code.hpp>
#include <warpmark/device.hpp>
#include <warpmark/error.hpp>
#include <warpmark/text.hpp>

namespace warpmark {

std::string cuda_version_text(int version) { return concat(version / 1000, ".", version % 1000 / 10); }

int cuda_driver_version() {
  int version = 0;
  return cudaDriverGetVersion(&version) == cudaSuccess ? version : 0;
}

std::string explain_no_gpu(cudaError_t status, int driver_version, int toolkit_version) {
  if (status == cudaErrorStubLibrary)
    return "the CUDA driver that was loaded is the toolkit's stub: take its folder out of LD_LIBRARY_PATH";
  if (driver_version == 0) return "no NVIDIA driver is installed";
  if (status == cudaErrorInsufficientDriver || status == cudaErrorUnsupportedPtxVersion) {
    return concat("the driver supports CUDA ", cuda_version_text(driver_version), " and this program was built with ",
                  cuda_version_text(toolkit_version), ": update the driver, or build with an older toolkit");
  }
  if (status == cudaErrorNoDevice) {
    return std::getenv("CUDA_VISIBLE_DEVICES") == nullptr ? "the driver finds no GPU"
                                                          : "no GPU is visible with this CUDA_VISIBLE_DEVICES";
  }
  return concat("CUDA does not start: ", cudaGetErrorString(status));
}

std::string explain_no_code(const Gpu& gpu) {
  const int architecture = 10 * gpu.properties.major + gpu.properties.minor;
  return concat("this build has no code for the ", gpu.properties.name,
                ": build again with -DCMAKE_CUDA_ARCHITECTURES=", architecture);
}

int gpu_of_rank(int local_rank) { return local_rank % std::max(visible_devices(), 1); }

GpuSearch open_gpu(int index) {
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && index >= count) {
    throw UsageError(concat("--device=", index, " names no GPU: this machine has ", count, ", counted from 0"));
  }
  Gpu gpu{.index = index};
  if (status == cudaSuccess) status = cudaGetDeviceProperties(&gpu.properties, index);
  if (status == cudaSuccess) status = cudaSetDevice(index);
  if (status == cudaSuccess) status = device_code_status();
  if (status == cudaSuccess) return {gpu, ""};
  const bool no_code = status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction;
  return {std::nullopt, no_code ? explain_no_code(gpu) : explain_no_gpu(status, cuda_driver_version(), CUDART_VERSION)};
}

std::optional<double> nominal_float_flops(int device) {
  const int capability = compute_capability(device);
  if (capability >= 130) return std::nullopt;
  const int lanes = capability <= 80 ? 64 : 128;  // Of a multiprocessor. No attribute gives them.
  return 2.0 * lanes * device_attribute(cudaDevAttrMultiProcessorCount, device) * 1e3 *
         device_attribute(cudaDevAttrClockRate, device);
}

bool context_is_lost() {
  static_cast<void>(cudaDeviceSynchronize());  // An error that does not stick is reported once.
  static_cast<void>(cudaGetLastError());
  return cudaDeviceSynchronize() != cudaSuccess;
}

}  // namespace warpmark
