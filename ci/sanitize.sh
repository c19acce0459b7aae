#!/usr/bin/env bash
# Runs compute-sanitizer on a machine with a GPU. Needs a build with the tests in build/.
# The kernels' own tests are small enough for racecheck; memcheck also runs each row that the filter selects.
set -euo pipefail
cd "$(dirname "$0")/../build"

sanitize() { compute-sanitizer --error-exitcode 1 --tool "$@"; }
sanitize memcheck ./kernels_test --gtest_brief=1 --gtest_filter='*OnGpu*'
sanitize racecheck ./kernels_test --gtest_brief=1 --gtest_filter='*OnGpu*'
sanitize memcheck ./bench --profile --require_gpu --benchmark_filter="${1:-.}"
