#!/usr/bin/env bash
# ci/setup.sh on a machine that has this or that CMake, and no conda.
set -euo pipefail
# shellcheck source=ci/setup.sh
source "$(dirname "$0")/../ci/setup.sh"
conda_program() { return 1; }
cmake() { echo "cmake version $version"; }

for version in 3.25.0 3.100.2 4.1.0; do need_recent_cmake; done
version=3.22.1
if said=$(need_recent_cmake 2>&1); then exit 1; fi
[[ $said == *'CMake 3.22.1 is too old: this needs 3.25 or later'* ]]
