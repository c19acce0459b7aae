#pragma once

#include <utility>
#include <vector>

#include <warpmark/buffer.hpp>

#include "kernels/himeno/stencil.hpp"

namespace warpmark::himeno {

/// A problem's arrays on the card. `pressure` and `out` both start as the initial pressure.
template <typename T>
struct DeviceArrays {
  explicit DeviceArrays(const Problem& problem, Arrangement arrangement = Arrangement::kSeparate,
                        Memory memory = Memory::kDevice);

  [[nodiscard]] Fields<T> fields() { return {layout, coefficients.data(), pressure.data(), out.data()}; }
  [[nodiscard]] std::vector<T> dense_pressure() const;

  Layout layout;
  DeviceBuffer<T> coefficients;
  DeviceBuffer<T> pressure;
  DeviceBuffer<T> out;
};

}  // namespace warpmark::himeno
