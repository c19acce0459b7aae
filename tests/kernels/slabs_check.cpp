// slabs_check cpu|gpu [RANKS]: compares the distributed field and gosa with the plain loops', on whatever ranks it is
// started with. RANKS is for a process that is alone. Prints the route of the halos, and exits 1 if anything differs.
#include <iostream>
#include <set>

#include <warpmark/device.hpp>

#include "kernels/himeno/checks.hpp"
#include "kernels/himeno/distributed/distributed.hpp"
#include "kernels/ranks/launcher.hpp"

namespace warpmark::himeno {
namespace {

template <typename T>
int count_faults(Ranks& ranks, Scheme<T> scheme) {
  int faults = 0;
  // Slabs of one plane, slabs thinner than their halos, uneven slabs, and slabs with an inner part.
  for (const Grid grid : {Grid{6, 3, 3}, Grid{7, 7, 9}, Grid{33, 17, 130}, Grid{61, 30, 35}}) {
    for (const int sweeps : {1, 13}) {
      const Problem problem{grid, Start::kRandom};
      const Outcome<T> reference = outcome_of(cpu_serial<T>(problem), sweeps);
      for (const bool overlap : {false, true}) {
        scheme.overlap = overlap;
        auto solver = std::make_unique<Distributed<T>>(problem, scheme, ranks);
        const Outcome<T> expected = only_planes(reference, grid, solver->own_planes());
        const Verdict verdict = agrees(outcome_of(std::move(solver), sweeps), expected);
        if (verdict) continue;
        ++faults;
        std::cerr << concat("rank ", ranks.team().rank(), ", ", grid.ni, " planes, ", sweeps, " sweeps, depth ",
                            scheme.depth, ", overlap ", overlap, ": ", verdict.problem(), "\n");
      }
    }
  }
  return faults;
}

template <typename T>
int count_faults(Ranks& ranks) {
  if (ranks.gpus() == 0) return count_faults<T>(ranks, {cpu_parallel<T>});
  int faults = count_faults<T>(ranks, {fused<T>});
  for (const TiledKernel kernel : std::set{TiledKernel::kPortable, best_tiled_kernel<T>({64, 64, 64})}) {
    faults += count_faults<T>(ranks, tiled_scheme<T>(kernel));
  }
  return faults;
}

}  // namespace
}  // namespace warpmark::himeno

int main(int argc, char** argv) {
  using namespace warpmark;
  const std::unique_ptr<Team> team = launched_team();
  const std::vector<std::string> words(argv, argv + argc);
  if (words.at(1) == "gpu") cuda_check(cudaSetDevice(team->local_rank() % visible_devices()));
  const auto ranks =
      words[1] == "cpu" ? himeno::cpu_ranks(*team) : himeno::gpu_ranks(*team, argc > 2 ? std::stoi(words[2]) : 1);
  const int in_float = himeno::count_faults<float>(*ranks);
  const double faults = team->max(in_float + himeno::count_faults<double>(*ranks));
  if (team->rank() == 0) std::cout << ranks->count() << " ranks, halos through " << ranks->route() << "\n";
  return faults == 0 ? 0 : 1;
}
