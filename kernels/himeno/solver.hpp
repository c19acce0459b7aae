// The interface that every variant of Himeno fills in, and the variants in the order of the ladder.
// Each exists for `float` and `double`, and throws `CannotRun` if the grid does not fit in memory.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <vector>

#include "kernels/himeno/problem.hpp"

namespace warpmark::himeno {

template <typename T>
class Solver {
 public:
  Solver() = default;
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  virtual ~Solver() = default;

  /// Queues `sweeps` more sweeps. CPU variants ignore the stream.
  virtual void advance(int sweeps, cudaStream_t stream) = 0;

  /// The sum of the squared residuals for each sweep of the last `advance`. Waits for it.
  [[nodiscard]] virtual std::vector<double> gosa() const = 0;

  /// The whole field as [i][j][k], without padding. Waits for the last `advance`.
  [[nodiscard]] virtual std::vector<T> pressure() const = 0;

  /// How many sweeps one pass over memory advances. Published scores make one.
  [[nodiscard]] virtual int sweeps_per_pass() const { return 1; }
};

template <typename T>
using SolverPtr = std::unique_ptr<Solver<T>>;

/// Threads of a block along each side.
struct BlockShape {
  int k = 64;
  int j = 4;
  int i = 1;
};

template <typename T>
SolverPtr<T> cpu_serial(const Problem& problem);
template <typename T>
SolverPtr<T> cpu_parallel(const Problem& problem);
template <typename T>
SolverPtr<T> cublas(const Problem& problem);
template <typename T>
SolverPtr<T> grid3d(const Problem& problem, BlockShape block);
template <typename T>
SolverPtr<T> shared_tile(const Problem& problem);
template <typename T>
SolverPtr<T> packed(const Problem& problem);
template <typename T>
SolverPtr<T> texture(const Problem& problem);
template <typename T>
SolverPtr<T> managed(const Problem& problem);
template <typename T>
SolverPtr<T> fused(const Problem& problem);
template <typename T>
SolverPtr<T> time_tiled(const Problem& problem);

}  // namespace warpmark::himeno
