// The kernels of `Fused` and `TimeTiled`, each ready to run on the card that is current.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "kernels/himeno/solver.hpp"
#include "kernels/himeno/stencil.hpp"

namespace warpmark::himeno {

template <typename T>
struct Pass {
  std::string kernel;  ///< Its name, if the variant has several.
  Arrangement arrangement;
  int depth;  ///< The most sweeps that it makes.
  /// Reads `fields.pressure`, writes a portion of the new pressure to `fields.out`, and adds each sweep's gosa to a
  /// slot on the card. Does not make the host wait.
  std::function<void(const Fields<T>& fields, const Portion& portion, int sweeps, double* gosa, cudaStream_t)> run;
  /// Of a time-tiled kernel: the points that the card could sweep in a pass's time, with no overlap and no idle block.
  std::function<std::int64_t(const Grid&)> cost{};
};

template <typename T>
Pass<T> fused_pass();
template <typename T>
Pass<T> portable_pass();
/// None unless the card has compute capability 8 or later, and this was built for such a card.
std::optional<Pass<float>> async_pass();
/// None unless the card has compute capability 9 or 10, and this was built for such a card, with CUDA 12.1 or later.
template <typename T>
std::optional<Pass<T>> staged_pass(const Grid& grid);

template <typename T>
PassSolverPtr<T> pass_solver(const Problem& problem, Pass<T> pass);

}  // namespace warpmark::himeno
