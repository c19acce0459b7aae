// What libwarpmark_open_mp.so exports, as `warpmark_open_mp_sweeps`.
#pragma once

#include <tuple>

#include "kernels/himeno/stencil.hpp"

namespace warpmark::himeno {

/// A whole sweep on one of OpenMP's devices, which must hold the arrays. Returns the gosa.
template <typename T>
using OpenMpSweep = double (*)(const Fields<T>&, int device);

using OpenMpSweeps = std::tuple<OpenMpSweep<float>, OpenMpSweep<double>>;

}  // namespace warpmark::himeno
