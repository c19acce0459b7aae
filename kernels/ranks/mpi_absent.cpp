// Built in place of mpi.cpp where there is no MPI.
#include <warpmark/error.hpp>

#include "kernels/ranks/launcher.hpp"

namespace warpmark {

std::unique_ptr<Team> launched_team() {
  if (!started_with_others()) return std::make_unique<Team>();
  throw CannotRun("an MPI launcher started this build, which has no MPI: install libopenmpi-dev, and build again");
}

}  // namespace warpmark
