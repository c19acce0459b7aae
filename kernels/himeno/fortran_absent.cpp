// Built in place of fortran.cpp where there is no Fortran compiler.
#include <warpmark/error.hpp>

#include "kernels/himeno/solver.hpp"

namespace warpmark::himeno {

template <typename T>
SolverPtr<T> fortran_cpu(const Problem& /*problem*/) {
  throw CannotRun("this build has no Fortran: it needs GCC with its gfortran-N");
}

template <typename T>
SolverPtr<T> fortran_open_acc(const Problem& problem) {
  return fortran_cpu<T>(problem);
}

template SolverPtr<float> fortran_cpu(const Problem&);
template SolverPtr<double> fortran_cpu(const Problem&);
template SolverPtr<float> fortran_open_acc(const Problem&);
template SolverPtr<double> fortran_open_acc(const Problem&);

}  // namespace warpmark::himeno
