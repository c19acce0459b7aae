#include "kernels/support/all_cores.hpp"

namespace warpmark {

void on_all_cores(std::size_t count, const std::function<void(std::size_t)>& work) {
#pragma omp parallel for
  for (std::size_t n = 0; n < count; ++n) work(n);
}

}  // namespace warpmark
