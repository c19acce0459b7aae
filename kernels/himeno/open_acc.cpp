// The CPU's loops, with directives that send them to the card.
#include <openacc.h>

#include <warpmark/device.hpp>

#include "kernels/himeno/device_arrays.hpp"
#include "kernels/himeno/solver.hpp"

namespace warpmark::himeno {
namespace {

/// OpenACC runs a region on the host, without a word, if it cannot reach a card. That must not pass for a GPU's time.
void require_offloading() {
  constexpr int kOldestArchitecture = 8;  // The build's -misa. On an older card the runtime would end the process.
  if (device_attribute(cudaDevAttrComputeCapabilityMajor) < kOldestArchitecture) {
    throw CannotRun("the OpenACC code is for compute capability 8.0 and later");
  }
  if (acc_get_num_devices(acc_device_nvidia) <= current_device()) {
    throw CannotRun("OpenACC would run on the host: its runtime needs libgomp-plugin-nvptx1");
  }
  acc_set_device_num(current_device(), acc_device_nvidia);
}

/// A gang takes a row at a time. Each leaves its sum in `row_sums`, since a reduction over so many gangs is slow.
template <typename T>
double sweep_rows(const Fields<T>& fields, double* row_sums) {
  const Layout layout = fields.layout;
  const T* const coefficients = fields.coefficients;
  const T* const pressure = fields.pressure;
  T* const out = fields.out;
  const int inner_j = layout.grid.nj - 2;
  const int rows = (layout.grid.ni - 2) * inner_j;
  const int end_k = layout.grid.nk - 1;

#pragma acc parallel loop gang worker num_gangs(rows / 4 + 1) num_workers(4) vector_length(32) \
    deviceptr(coefficients, pressure, out, row_sums) firstprivate(layout)
  for (int row = 0; row < rows; ++row) {
    const int i = 1 + row / inner_j;
    const int j = 1 + row % inner_j;
    const T* const c = coefficients + layout.first_coefficient_at(i, j, 0);
    const std::int64_t first = layout.at(i, j, 0);
    const std::int64_t step = layout.coefficient_step;
    const std::int64_t plane = layout.plane;
    const std::int64_t line = layout.row;
    T squares = 0;
#pragma acc loop vector reduction(+ : squares)
    for (int k = 1; k < end_k; ++k) {
      const T r = residual([=](int which) { return c[which * step + k]; },
                           [=](int di, int dj, int dk) { return pressure[first + k + di * plane + dj * line + dk]; });
      out[first + k] = pressure[first + k] + kOmega<T> * r;
      squares += r * r;
    }
    row_sums[row] = squares;
  }

  double gosa = 0;
#pragma acc parallel loop gang worker vector num_gangs(8) deviceptr(row_sums) reduction(+ : gosa)
  for (int row = 0; row < rows; ++row) gosa += row_sums[row];
  return gosa;
}

template <typename T>
class OpenAccSolver final : public Solver<T> {
 public:
  OpenAccSolver(const Problem& problem, OffloadedSweep<T> sweep)
      : sweep_(sweep), arrays_(problem), row_sums_(static_cast<std::size_t>(problem.grid.ni) * problem.grid.nj) {
    cuda_check(cudaDeviceSynchronize());  // OpenACC's queue does not wait for the kernel that fills the arrays.
  }

  /// Each region waits for its kernel, so the stream is not needed.
  void advance(int sweeps, cudaStream_t /*stream*/) override {
    gosa_.resize(sweeps);
    for (double& gosa : gosa_) {
      gosa = sweep_(arrays_.fields(), row_sums_.data());
      std::swap(arrays_.pressure, arrays_.out);
    }
  }

  [[nodiscard]] std::vector<double> gosa() const override { return gosa_; }
  [[nodiscard]] std::vector<T> pressure() const override { return arrays_.dense_pressure(); }

 private:
  OffloadedSweep<T> sweep_;
  DeviceArrays<T> arrays_;
  DeviceBuffer<double> row_sums_;
  std::vector<double> gosa_;
};

}  // namespace

template <typename T>
SolverPtr<T> offloaded_solver(const Problem& problem, OffloadedSweep<T> sweep) {
  require_offloading();
  return std::make_unique<OpenAccSolver<T>>(problem, sweep);
}

template <typename T>
SolverPtr<T> open_acc(const Problem& problem) {
  return offloaded_solver<T>(problem, sweep_rows<T>);
}

template SolverPtr<float> offloaded_solver(const Problem&, OffloadedSweep<float>);
template SolverPtr<double> offloaded_solver(const Problem&, OffloadedSweep<double>);
template SolverPtr<float> open_acc(const Problem&);
template SolverPtr<double> open_acc(const Problem&);

}  // namespace warpmark::himeno
