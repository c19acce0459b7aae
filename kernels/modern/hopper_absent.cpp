// Built in place of the files in hopper/ where the toolkit is too old for them.
#include <warpmark/error.hpp>

#include "kernels/modern/tensor_mat_mul.hpp"

namespace warpmark {
namespace {

[[noreturn]] void refuse() { throw CannotRun("this build has no wgmma: that needs CUDA 12.6"); }

}  // namespace

void tensor_mat_mul::multiply_on_hopper(Method /*method*/, const Product<__nv_bfloat16>& /*product*/,
                                        cudaStream_t /*stream*/) {
  refuse();
}

}  // namespace warpmark
