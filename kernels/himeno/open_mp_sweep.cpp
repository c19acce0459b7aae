// The CPU's loops, with OpenMP's directives to send them to the card. This is a shared library of its own, because GCC
// cannot link code that OpenMP offloads beside OpenACC's.
#include "kernels/himeno/open_mp_sweep.hpp"

namespace warpmark::himeno {
namespace {

/// GCC gives each OpenMP thread a warp, and each turn of a simd loop a lane.
template <typename T>
double sweep(const Fields<T>& fields, int device) {
  const Layout layout = fields.layout;
  const T* const coefficients = fields.coefficients;
  const T* const pressure = fields.pressure;
  T* const out = fields.out;
  const int inner_j = layout.grid.nj - 2;
  const int rows = (layout.grid.ni - 2) * inner_j;
  const int end_k = layout.grid.nk - 1;
  double gosa = 0;

#pragma omp target teams distribute parallel for device(device) is_device_ptr(coefficients, pressure, out) \
    firstprivate(layout) reduction(+ : gosa)
  for (int row = 0; row < rows; ++row) {
    const int i = 1 + row / inner_j;
    const int j = 1 + row % inner_j;
    const Fields<T> on_device{layout, coefficients, pressure, out};
    const std::int64_t first = layout.at(i, j, 0);
    T squares = 0;
#pragma omp simd reduction(+ : squares)
    for (int k = 1; k < end_k; ++k) {
      const T r = on_device.residual_at(i, j, k);
      out[first + k] = pressure[first + k] + kOmega<T> * r;
      squares += r * r;
    }
    gosa += squares;
  }
  return gosa;
}

}  // namespace

extern "C" const OpenMpSweeps warpmark_open_mp_sweeps{sweep<float>, sweep<double>};

}  // namespace warpmark::himeno
