#!/usr/bin/env bash
# Installs what is missing, builds, and runs bench with these flags. Himeno runs unless they hold another filter.
set -euo pipefail
# shellcheck source=ci/setup.sh
source "$(dirname "$0")/setup.sh"

need_build_tools
need_libraries
install_missing
build release
exec "$root/build/bench" --benchmark_filter="${BENCHMARK_FILTER:-Himeno}" "$@"
