// Joining the processes that an MPI launcher has started.
#pragma once

#include <cstdlib>
#include <memory>

#include "kernels/support/team.hpp"

namespace warpmark {

/// By the variables that Open MPI, MPICH and Slurm's MPI plug-ins set.
inline bool started_by_launcher() {
  const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
  return is_set("OMPI_COMM_WORLD_SIZE") || is_set("PMI_RANK") || is_set("PMIX_RANK");
}

/// Without a launcher this is the team of one, and MPI is never started. Throws `CannotRun` if the build has no MPI.
/// Call it once in a process.
std::unique_ptr<Team> launched_team();

}  // namespace warpmark
