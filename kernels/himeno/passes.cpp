// `Fused` and `TimeTiled` as solvers: passes from one pressure buffer to the other, which then trade places.
#include "kernels/himeno/passes.hpp"

#include <memory>
#include <utility>

#include "kernels/himeno/device_arrays.hpp"
#include "kernels/himeno/solver.hpp"

namespace warpmark::himeno {
namespace {

template <typename T>
class SwappingSolver final : public PassSolver<T> {
 public:
  using Pass = void (*)(const Fields<T>&, Planes, int, double*, cudaStream_t);

  SwappingSolver(const Problem& problem, Arrangement arrangement, Pass launcher, int depth)
      : arrays_(problem, arrangement), pass_(launcher), depth_(depth) {}

  void begin(int sweeps, cudaStream_t stream) override {
    if (std::cmp_not_equal(gosa_.size(), sweeps)) gosa_ = DeviceBuffer<double>(sweeps);
    gosa_.zero(stream);
  }
  void pass(Planes planes, int done, int sweeps, cudaStream_t stream) override {
    pass_(fields(), planes, sweeps, gosa_.data() + done, stream);
  }
  void swap_fields() override { std::swap(arrays_.pressure, arrays_.out); }
  [[nodiscard]] Fields<T> fields() override { return arrays_.fields(); }

  [[nodiscard]] std::vector<double> gosa() const override { return gosa_.to_host(); }
  [[nodiscard]] std::vector<T> pressure() const override { return arrays_.dense_pressure(); }
  [[nodiscard]] int sweeps_per_pass() const override { return depth_; }

 private:
  DeviceArrays<T> arrays_;
  DeviceBuffer<double> gosa_{0};
  Pass pass_;
  int depth_;
};

}  // namespace

template <typename T>
PassSolverPtr<T> fused(const Problem& problem) {
  return std::make_unique<SwappingSolver<T>>(problem, Arrangement::kSeparate, fused_pass<T>, 1);
}

template <typename T>
PassSolverPtr<T> time_tiled(const Problem& problem) {
  return std::make_unique<SwappingSolver<T>>(problem, Arrangement::kInterleaved, time_tiled_pass<T>,
                                             time_tiled_depth<T>());
}

template PassSolverPtr<float> fused(const Problem&);
template PassSolverPtr<double> fused(const Problem&);
template PassSolverPtr<float> time_tiled(const Problem&);
template PassSolverPtr<double> time_tiled(const Problem&);

}  // namespace warpmark::himeno
