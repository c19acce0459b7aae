// Built in place of open_acc.cpp where the compiler cannot offload.
#include <warpmark/error.hpp>

#include "kernels/himeno/solver.hpp"

namespace warpmark::himeno {

void require_open_acc() { throw CannotRun("this build has no OpenACC: it needs GCC with its gcc-N-offload-nvptx"); }

template <typename T>
SolverPtr<T> open_acc(const Problem& /*problem*/) {
  require_open_acc();
  return nullptr;
}

template SolverPtr<float> open_acc(const Problem&);
template SolverPtr<double> open_acc(const Problem&);

}  // namespace warpmark::himeno
