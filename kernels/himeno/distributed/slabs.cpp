#include "kernels/himeno/distributed/slabs.hpp"

#include <algorithm>
#include <utility>

#include <warpmark/error.hpp>
#include <warpmark/text.hpp>

namespace warpmark::himeno {

Planes Slab::inner(const Grid& grid, int halo) const {
  const Planes interior = grid.interior_planes();
  const int first = std::min(own.first + (own.first == interior.first ? 0 : halo), own.end);
  return {first, std::max(own.end - (own.end == interior.end ? 0 : halo), first)};
}

std::vector<Slab> cut_into_slabs(const Grid& grid, int count, int halo) {
  const std::int64_t planes = grid.interior_planes().count();
  if (count > planes) {
    throw CannotRun(concat(count, " slabs need an interior plane each, and the grid has ", planes,
                           ": use fewer ranks, or a grid that is longer in i"));
  }
  const auto start_of = [&](int slab) { return 1 + static_cast<int>(planes * slab / count); };
  std::vector<Slab> slabs;
  for (int slab = 0; slab < count; ++slab) {
    const Planes own{start_of(slab), start_of(slab + 1)};
    slabs.push_back({own, grid.around(own, halo)});
  }
  return slabs;
}

std::vector<Halo> halos_of(const std::vector<Slab>& slabs) {
  std::vector<Halo> halos;
  for (int to = 0; std::cmp_less(to, slabs.size()); ++to) {
    const Planes stored = slabs[to].stored;
    for (const int direction : {-1, 1}) {
      for (int from = to + direction; from >= 0 && std::cmp_less(from, slabs.size()); from += direction) {
        const Planes both{std::max(stored.first, slabs[from].own.first), std::min(stored.end, slabs[from].own.end)};
        if (both.count() <= 0) break;
        halos.push_back({from, to, both});
      }
    }
  }
  return halos;
}

}  // namespace warpmark::himeno
