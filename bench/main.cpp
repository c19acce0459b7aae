// The suite's program. It differs from the harness's own `main` in joining the ranks that mpirun has started.
#include <warpmark/run.hpp>

#include "bench/harness/session.hpp"
#include "kernels/support/launcher.hpp"

int main(int argc, char** argv) {
  try {
    const warpmark::Membership membership(warpmark::launched_team());
    return warpmark::run(argc, argv);
  } catch (const warpmark::CannotRun& why) {
    warpmark::say(why.what());
    return warpmark::kExitUsage;
  }
}
