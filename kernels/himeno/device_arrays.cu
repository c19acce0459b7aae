#include <warpmark/launch.cuh>

#include "kernels/himeno/device_arrays.hpp"

namespace warpmark::himeno {
namespace {

// The padding at the end of a row gets values too, since wide loads read it.
template <typename T>
__global__ void fill(Problem problem, Layout layout, T* coefficients, T* pressure, T* out) {
  const int k = static_cast<int>(thread_index());
  const int j = blockIdx.y;
  const int i = blockIdx.z;
  if (k >= layout.row) return;
  pressure[layout.at(i, j, k)] = out[layout.at(i, j, k)] = problem.pressure<T>(i, j, k);
#pragma unroll
  for (int which = 0; which < kCoefficients; ++which) {
    coefficients[layout.coefficient_at(which, i, j, k)] = problem.coefficient<T>(which, i, j, k);
  }
}

template <typename T>
Layout layout_that_fits(const Grid& grid, Arrangement arrangement, Memory memory) {
  const Layout layout = Layout::of<T>(grid, arrangement);
  require_device_memory(static_cast<double>(layout.coefficients_size() + 2 * layout.pressure_size()) * sizeof(T),
                        memory);
  return layout;
}

}  // namespace

template <typename T>
DeviceArrays<T>::DeviceArrays(const Problem& problem, Arrangement arrangement, Memory memory)
    : layout(layout_that_fits<T>(problem.grid, arrangement, memory)),
      coefficients(layout.coefficients_size(), memory),
      pressure(layout.pressure_size(), memory),
      out(layout.pressure_size(), memory) {
  const dim3 blocks(ceil_div(layout.row, kBlockThreads), layout.grid.nj, layout.grid.ni);
  launch(fill<T>, {blocks, kBlockThreads}, nullptr, problem, layout, coefficients.data(), pressure.data(), out.data());
}

template <typename T>
std::vector<T> DeviceArrays<T>::dense_pressure() const {
  const Grid grid = layout.grid;
  require_host_memory(static_cast<double>(grid.points()) * sizeof(T));
  std::vector<T> dense(grid.points());
  const std::size_t row_bytes = grid.nk * sizeof(T);
  cuda_check(cudaMemcpy2D(dense.data(), row_bytes, pressure.data(), layout.row * sizeof(T), row_bytes,
                          static_cast<std::size_t>(grid.ni) * grid.nj, cudaMemcpyDefault));
  return dense;
}

template struct DeviceArrays<float>;
template struct DeviceArrays<double>;

}  // namespace warpmark::himeno
