#include "kernels/support/device_code.hpp"

namespace warpmark {
namespace {

__global__ void empty_kernel() {}

}  // namespace

cudaError_t device_code_status() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, empty_kernel);
}

}  // namespace warpmark
