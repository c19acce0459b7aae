// Himeno on the CPU: the plain loops that are the reference, and the same on all cores with vector instructions.
#include <algorithm>
#include <memory>
#include <utility>

#include <warpmark/buffer.hpp>

#include "kernels/himeno/solver.hpp"
#include "kernels/himeno/stencil.hpp"
#include "kernels/himeno/widest_vectors.hpp"

namespace warpmark::himeno {
namespace {

/// Returns the residual.
template <typename T>
WARPMARK_HOST_DEVICE T update_point(const Fields<T>& fields, int i, int j, int k) {
  const T r = fields.residual_at(i, j, k);
  const auto at = fields.layout.at(i, j, k);
  fields.out[at] = fields.pressure[at] + kOmega<T> * r;
  return r;
}

template <typename T>
double sweep_serial(const Fields<T>& fields, Planes planes) {
  const Grid grid = fields.layout.grid;
  double gosa = 0;
  for (int i = planes.first; i < planes.end; ++i) {
    for (int j = 1; j < grid.nj - 1; ++j) {
      for (int k = 1; k < grid.nk - 1; ++k) {
        const double r = update_point(fields, i, j, k);
        gosa += r * r;
      }
    }
  }
  return gosa;
}

template <typename T>
WARPMARK_HOST_DEVICE double sweep_row(const Fields<T> fields, int i, int j) {
  T squares = 0;  // A row is short enough to be summed in T.
#pragma omp simd reduction(+ : squares)
  for (int k = 1; k < fields.layout.grid.nk - 1; ++k) {
    const T r = update_point(fields, i, j, k);
    squares += r * r;
  }
  return squares;
}

template <typename T>
double sweep_parallel(const Fields<T>& fields, Planes planes) {
  const Grid grid = fields.layout.grid;
  double gosa = 0;
#pragma omp parallel for collapse(2) schedule(static) reduction(+ : gosa)
  for (int i = planes.first; i < planes.end; ++i) {
    for (int j = 1; j < grid.nj - 1; ++j) gosa += with_widest_vectors([=] { return sweep_row(fields, i, j); });
  }
  return gosa;
}

template <typename T>
class CpuSolver final : public PassSolver<T> {
 public:
  CpuSolver(const Problem& problem, CpuSweep<T> sweep) : layout_(Layout::of<T>(problem.grid)), sweep_(sweep) {
    // The last array is the copy that `pressure()` returns.
    require_host_memory(static_cast<double>(layout_.coefficients_size() + 3 * layout_.pressure_size()) * sizeof(T));
    coefficients_ = HostBuffer<T>(layout_.coefficients_size());
    // If the two were aligned alike, the CPU would take each store for one that the next loads have to wait for.
    constexpr std::int64_t kStagger = 2176 / sizeof(T);
    pressures_ = HostBuffer<T>(2 * layout_.pressure_size() + kStagger);
    pressure_ = pressures_.data();
    next_ = pressure_ + layout_.pressure_size() + kStagger;
    // Shared out as the sweeps are, so that each page is first touched by the core that will use it.
#pragma omp parallel for collapse(2) schedule(static)
    for (int i = 0; i < problem.grid.ni; ++i) {
      for (int j = 0; j < problem.grid.nj; ++j) with_widest_vectors([&] { fill_row(problem, i, j); });
    }
  }

  void begin(int sweeps, cudaStream_t /*stream*/) override { gosa_.assign(sweeps, 0); }
  void pass(const Portion& portion, int done, int /*sweeps*/, cudaStream_t /*stream*/) override {
    portion.by_edges_first([&](Planes planes) { gosa_[done] += sweep_(fields(), planes); });
  }
  void swap_fields() override { std::swap(pressure_, next_); }
  [[nodiscard]] Fields<T> fields() override { return {layout_, coefficients_.data(), pressure_, next_}; }

  [[nodiscard]] std::vector<double> gosa() const override { return gosa_; }

  [[nodiscard]] std::vector<T> pressure() const override {
    std::vector<T> dense;
    dense.reserve(layout_.grid.points());
    for (std::int64_t row = 0; row < layout_.pressure_size(); row += layout_.row) {
      dense.insert(dense.end(), pressure_ + row, pressure_ + row + layout_.grid.nk);
    }
    return dense;
  }

 private:
  void fill_row(const Problem problem, int i, int j) {
    for (int which = 0; which < kCoefficients; ++which) {
      T* const row = &coefficients_[layout_.coefficient_at(which, i, j, 0)];
      for (int k = 0; k < problem.grid.nk; ++k) row[k] = problem.coefficient<T>(which, i, j, k);
    }
    for (int k = 0; k < problem.grid.nk; ++k) {
      pressure_[layout_.at(i, j, k)] = next_[layout_.at(i, j, k)] = problem.pressure<T>(i, j, k);
    }
  }

  Layout layout_;
  CpuSweep<T> sweep_;
  HostBuffer<T> coefficients_{0};
  HostBuffer<T> pressures_{0};
  T* pressure_ = nullptr;
  T* next_ = nullptr;
  std::vector<double> gosa_;
};

}  // namespace

template <typename T>
PassSolverPtr<T> cpu_solver(const Problem& problem, CpuSweep<T> sweep) {
  return std::make_unique<CpuSolver<T>>(problem, sweep);
}

template <typename T>
PassSolverPtr<T> cpu_serial(const Problem& problem) {
  return cpu_solver<T>(problem, sweep_serial<T>);
}

template <typename T>
PassSolverPtr<T> cpu_parallel(const Problem& problem) {
  return cpu_solver<T>(problem, sweep_parallel<T>);
}

template PassSolverPtr<float> cpu_solver(const Problem&, CpuSweep<float>);
template PassSolverPtr<double> cpu_solver(const Problem&, CpuSweep<double>);
template PassSolverPtr<float> cpu_serial(const Problem&);
template PassSolverPtr<double> cpu_serial(const Problem&);
template PassSolverPtr<float> cpu_parallel(const Problem&);
template PassSolverPtr<double> cpu_parallel(const Problem&);

}  // namespace warpmark::himeno
