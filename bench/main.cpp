// The suite's program. Unlike the harness's own `main`, it knows its commit, and joins the ranks that mpirun started.
#include <warpmark/error.hpp>
#include <warpmark/run.hpp>

#include "bench/harness/cli/terminal.hpp"
#include "kernels/ranks/launcher.hpp"
#include "warpmark_build.hpp"

int main(int argc, char** argv) {
  try {
    const warpmark::Membership membership(warpmark::launched_team());
    return warpmark::run(argc, argv, {warpmark::kBuildType, warpmark::kCommit});
  } catch (const warpmark::CannotRun& why) {
    warpmark::say(why.what());
    return warpmark::kExitUsage;
  }
}
