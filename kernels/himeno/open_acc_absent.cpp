// Built in place of open_acc.cpp where the compiler cannot offload.
#include <warpmark/error.hpp>

#include "kernels/himeno/solver.hpp"

namespace warpmark::himeno {

template <typename T>
SolverPtr<T> offloaded_solver(const Problem& /*problem*/, OffloadedSweep<T> /*sweep*/) {
  throw CannotRun("this build has no OpenACC: it needs GCC with its gcc-N-offload-nvptx");
}

template <typename T>
SolverPtr<T> open_acc(const Problem& problem) {
  return offloaded_solver<T>(problem, nullptr);
}

template SolverPtr<float> offloaded_solver(const Problem&, OffloadedSweep<float>);
template SolverPtr<double> offloaded_solver(const Problem&, OffloadedSweep<double>);
template SolverPtr<float> open_acc(const Problem&);
template SolverPtr<double> open_acc(const Problem&);

}  // namespace warpmark::himeno
