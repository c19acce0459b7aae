// The ports that tutorials walk through. In each, a kernel stores every point's residual; cuBLAS then takes its norm,
// which the host waits for, and adds it to the pressure. They differ only in that first kernel.
#pragma once

#include <warpmark/buffer.hpp>

#include "kernels/himeno/solver.hpp"

namespace warpmark::himeno {

template <typename T>
class Port : public Solver<T> {
 public:
  /// The stencil's kernel alone. The pressure stays as it is.
  virtual void store_residuals(cudaStream_t stream) = 0;
  /// Laid out as the pressure, with 0 outside the interior.
  [[nodiscard]] virtual const DeviceBuffer<T>& residuals() const = 0;
};

template <typename T>
using PortPtr = std::unique_ptr<Port<T>>;
template <typename T>
using PortMaker = std::function<PortPtr<T>(const Problem&)>;

/// Threads of a block along each side.
struct BlockShape {
  int k = 64;
  int j = 4;
  int i = 1;
};

template <typename T>
PortPtr<T> cublas(const Problem& problem);
template <typename T>
PortPtr<T> grid3d(const Problem& problem, BlockShape block);
template <typename T>
PortPtr<T> shared_tile(const Problem& problem);
template <typename T>
PortPtr<T> packed(const Problem& problem);
template <typename T>
PortPtr<T> four_points(const Problem& problem);
template <typename T>
PortPtr<T> four_points_packed(const Problem& problem);
template <typename T>
PortPtr<T> texture(const Problem& problem);
template <typename T>
PortPtr<T> managed(const Problem& problem);

}  // namespace warpmark::himeno
