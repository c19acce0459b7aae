#pragma once

#include <warpmark/run.hpp>

#include "kernels/ranks/team.hpp"

namespace warpmark {

/// As the public `run`, in every process of the team.
int run(int argc, char** argv, const Build& build, Team& team);

}  // namespace warpmark
