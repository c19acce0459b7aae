// What makes a result in slabs right. The whole team must call these, and each rank checks the planes that it owns.
#pragma once

#include "kernels/himeno/checks.hpp"
#include "kernels/himeno/distributed/distributed.hpp"

namespace warpmark::himeno {

/// A small and awkward grid, which every rank can sweep whole with the plain loops: the field and each sweep's gosa.
template <typename T>
Verdict agrees_with_plain_loops(const Scheme<T>& scheme, Ranks& ranks, int sweeps) {
  const Problem problem{{11 * ranks.count() + 12, 9, 35}, Start::kRandom};
  auto solver = std::make_unique<Distributed<T>>(problem, scheme, ranks);
  const Planes own = solver->own_planes();
  return agrees(outcome_of(std::move(solver), sweeps),
                only_planes(outcome_of(cpu_serial<T>(problem), sweeps), problem.grid, own));
}

/// A row's own grid may be too large for one card. But a sweep reaches only one plane, so the reference solver needs
/// just a slab and a margin at a time, on that slab's card.
template <typename T>
Verdict agrees_with_reference_solver(const Scheme<T>& scheme, Ranks& ranks, int sweeps, const Grid& grid,
                                     const Maker<T>& reference_solver) {
  const Problem problem{grid, Start::kRandom};
  auto solver = std::make_unique<Distributed<T>>(problem, scheme, ranks);
  solver->advance(sweeps, nullptr);
  Verdict verdict = Verdict::right();
  ranks.team().together([&] {
    const Outcome<T> actual{solver->pressure(), {}};
    const auto slabs = solver->own_slabs();
    solver.reset();
    Outcome<T> expected;  // Without gosa, which would be that of the windows.
    expected.pressure.reserve(actual.pressure.size());
    for (const auto& slab : slabs) {
      const Slab window{slab.own, grid.around(slab.own, sweeps)};
      ranks.on(slab.rank, [&](cudaStream_t) {
        const Outcome<T> part = only_planes(outcome_of(reference_solver(problem.part(window.stored)), sweeps), grid,
                                            window.local(window.own));
        expected.pressure.insert(expected.pressure.end(), part.pressure.begin(), part.pressure.end());
      });
    }
    verdict = agrees(actual, expected);
  });
  return verdict;
}

}  // namespace warpmark::himeno
