#include "kernels/support/device_code.hpp"
#include "kernels/support/on_device.hpp"

namespace warpmark {
namespace {

__global__ void empty_kernel() {}

}  // namespace

cudaError_t device_code_status() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, empty_kernel);
}

bool has_code_for(int device) {
  const OnDevice current(device);
  const bool has_code = device_code_status() == cudaSuccess;
  static_cast<void>(cudaGetLastError());
  return has_code;
}

}  // namespace warpmark
