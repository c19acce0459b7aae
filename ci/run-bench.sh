#!/usr/bin/env bash
# Installs what is missing, builds, and runs bench with these flags. Himeno runs unless they hold another filter.
set -euo pipefail
# shellcheck source=ci/setup.sh
source "$(dirname "$0")/setup.sh"

need_build_tools
need_libraries
install_missing
# With the flags of ci/run-tests.sh where they work, so that neither script rebuilds what the other has built.
if [[ -f $root/build/build.ninja || -f $root/build/Makefile ]]; then
  cmake --build "$root/build" --parallel "$(nproc)" --target bench warpmark warpmark-himeno warpmark_ptxas_log >&2 ||
    build release
else
  build release -DWARPMARK_WERROR=ON || build release
fi
exec "$root/build/bench" --benchmark_filter="${BENCHMARK_FILTER:-Himeno}" "$@"
