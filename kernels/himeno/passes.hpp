// The kernels of `Fused` and `TimeTiled`, each ready to run on the card that is current.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <optional>
#include <string>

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
};

template <typename T>
Pass<T> fused_pass();
template <typename T>
Pass<T> portable_pass();
/// None unless the card has compute capability 9 or 10, and this was built for such a card, with CUDA 12.1 or later.
template <typename T>
std::optional<Pass<T>> staged_pass(const Grid& grid);

}  // namespace warpmark::himeno
