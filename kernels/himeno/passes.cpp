// `Fused` and `TimeTiled` as solvers: passes from one pressure buffer to the other, which then trade places.
#include "kernels/himeno/passes.hpp"

#include <memory>
#include <type_traits>
#include <utility>

#include "kernels/himeno/device_arrays.hpp"

namespace warpmark::himeno {
namespace {

template <typename T>
class SwappingSolver final : public PassSolver<T> {
 public:
  SwappingSolver(const Problem& problem, Pass<T> kernel)
      : arrays_(problem, kernel.arrangement), pass_(std::move(kernel)) {}

  void begin(int sweeps, cudaStream_t stream) override {
    if (std::cmp_not_equal(gosa_.size(), sweeps)) gosa_ = DeviceBuffer<double>(sweeps);
    gosa_.zero(stream);
  }
  void pass(const Portion& portion, int done, int sweeps, cudaStream_t stream) override {
    pass_.run(fields(), portion, sweeps, gosa_.data() + done, stream);
  }
  void swap_fields() override { std::swap(arrays_.pressure, arrays_.out); }
  [[nodiscard]] Fields<T> fields() override { return arrays_.fields(); }

  [[nodiscard]] std::vector<double> gosa() const override { return gosa_.to_host(); }
  [[nodiscard]] std::vector<T> pressure() const override { return arrays_.dense_pressure(); }
  [[nodiscard]] int sweeps_per_pass() const override { return pass_.depth; }
  [[nodiscard]] std::string kernel() const override { return pass_.kernel; }

 private:
  DeviceArrays<T> arrays_;
  DeviceBuffer<double> gosa_{0};
  Pass<T> pass_;
};

/// The async kernel's tall tiles overlap less, but a small grid has too few of them to fill the card.
template <typename T>
Pass<T> quickest_portable_pass(const Grid& grid) {
  Pass<T> plain = portable_pass<T>();
  if constexpr (std::is_same_v<T, float>) {
    if (const auto async = async_pass(); async && async->cost(grid) < plain.cost(grid)) return *async;
  }
  return plain;
}

template <typename T>
Pass<T> tiled_pass(TiledKernel kernel, const Grid& grid) {
  if (kernel == TiledKernel::kPortable) return quickest_portable_pass<T>(grid);
  if (auto staged = staged_pass<T>(grid)) return *staged;
  throw CannotRun("the staged kernel needs compute capability 9 or 10, and a build for it with CUDA 12.1 or later");
}

}  // namespace

template <typename T>
PassSolverPtr<T> pass_solver(const Problem& problem, Pass<T> pass) {
  return std::make_unique<SwappingSolver<T>>(problem, std::move(pass));
}

template <typename T>
PassSolverPtr<T> fused(const Problem& problem) {
  return pass_solver(problem, fused_pass<T>());
}

template <typename T>
TiledKernel best_tiled_kernel(const Grid& grid) {
  constexpr int kPortableTile = 16;  // With no more rows than this, a cluster has no overlap to save.
  return grid.nj > kPortableTile && staged_pass<T>(grid) ? TiledKernel::kStaged : TiledKernel::kPortable;
}

template <typename T>
int depth_of(TiledKernel kernel) {
  return tiled_pass<T>(kernel, {Grid::kMinSide, Grid::kMinSide, Grid::kMinSide}).depth;
}

template <typename T>
PassSolverPtr<T> time_tiled_by(TiledKernel kernel, const Problem& problem) {
  return pass_solver(problem, tiled_pass<T>(kernel, problem.grid));
}

template PassSolverPtr<float> pass_solver(const Problem&, Pass<float>);
template PassSolverPtr<double> pass_solver(const Problem&, Pass<double>);
template PassSolverPtr<float> fused(const Problem&);
template PassSolverPtr<double> fused(const Problem&);
template TiledKernel best_tiled_kernel<float>(const Grid&);
template TiledKernel best_tiled_kernel<double>(const Grid&);
template int depth_of<float>(TiledKernel);
template int depth_of<double>(TiledKernel);
template PassSolverPtr<float> time_tiled_by(TiledKernel, const Problem&);
template PassSolverPtr<double> time_tiled_by(TiledKernel, const Problem&);

}  // namespace warpmark::himeno
