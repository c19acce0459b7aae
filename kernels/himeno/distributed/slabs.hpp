// Cutting a grid into slabs along i, and which planes each must then be sent.
#pragma once

#include <vector>

#include "kernels/himeno/problem.hpp"

namespace warpmark::himeno {

/// Planes are counted in the whole grid.
struct Slab {
  Planes own;
  Planes stored;  ///< Its own, and a halo on either side as far as the grid goes.

  /// The same planes, counted from the first that is stored.
  [[nodiscard]] Planes local(Planes planes) const { return {planes.first - stored.first, planes.end - stored.first}; }
  /// Those of its own that no other slab stores.
  [[nodiscard]] Planes inner(const Grid& grid, int halo) const;
};

/// Shares out the interior planes as evenly as they go. Throws `CannotRun` if some slab would get none.
std::vector<Slab> cut_into_slabs(const Grid& grid, int count, int halo);

struct Halo {
  int from_slab = 0;
  int to_slab = 0;
  Planes planes;

  bool operator==(const Halo&) const = default;
};

/// All that one slab owns and another stores. A halo that is deeper than the next slab reaches the one beyond.
std::vector<Halo> halos_of(const std::vector<Slab>& slabs);

}  // namespace warpmark::himeno
