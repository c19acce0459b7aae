// Built in place of the files in hopper/ where the toolkit is too old for them.
#include <warpmark/error.hpp>

#include "kernels/matmul/attention.hpp"
#include "kernels/matmul/tensor_cores.hpp"
#include "kernels/matmul/tensor_mat_mul.hpp"

namespace warpmark {
namespace {

[[noreturn]] void refuse() { throw CannotRun("this build has no wgmma: that needs CUDA 12.6"); }

}  // namespace

void attention::by_wgmma(const Heads& /*heads*/, bool /*overlaps*/, cudaStream_t /*stream*/) { refuse(); }

void tensor_mat_mul::multiply_on_hopper(Method /*method*/, const Product<__nv_bfloat16>& /*product*/,
                                        cudaStream_t /*stream*/) {
  refuse();
}

namespace tensor_cores {

template <typename T>
void multiply_often_by_wgmma(const T* /*a*/, const T* /*b*/, DeviceSpan<float> /*totals*/, cudaStream_t /*stream*/) {
  refuse();
}

template void multiply_often_by_wgmma(const float*, const float*, DeviceSpan<float>, cudaStream_t);
template void multiply_often_by_wgmma(const __half*, const __half*, DeviceSpan<float>, cudaStream_t);
template void multiply_often_by_wgmma(const __nv_bfloat16*, const __nv_bfloat16*, DeviceSpan<float>, cudaStream_t);
template void multiply_often_by_wgmma(const __nv_fp8_e4m3*, const __nv_fp8_e4m3*, DeviceSpan<float>, cudaStream_t);
template void multiply_often_by_wgmma(const signed char*, const signed char*, DeviceSpan<float>, cudaStream_t);

}  // namespace tensor_cores
}  // namespace warpmark
