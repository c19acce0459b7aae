// What the time-tiled kernels share on the host.
#pragma once

#include "kernels/himeno/passes.hpp"
#include "kernels/himeno/time_tiled/column.cuh"
#include "kernels/himeno/time_tiled/plan.hpp"

namespace warpmark::himeno {

/// `start(fields, plan, sweeps, stream)` launches the plan's workers, of which the card holds `at_once`.
template <typename T, int Depth, typename Start>
Pass<T> planned_pass(const char* kernel, Arrangement arrangement, TileShape tile, int at_once, Start start) {
  const auto run = [=](const Fields<T>& fields, const Portion& portion, int sweeps, double* gosa, cudaStream_t stream) {
    const Plan plan = plan_pass(fields.layout.grid, portion, tile, at_once);
    for (const Plan& launch : launches_of(plan, at_once)) start(fields, launch, Sweeps<T, Depth>(sweeps, gosa), stream);
  };
  const auto cost = [=](const Grid& grid) {
    return plan_pass(grid, {grid.interior_planes()}, tile, at_once).steps * tile.width * tile.height * at_once;
  };
  return {kernel, arrangement, Depth, run, cost};
}

}  // namespace warpmark::himeno
