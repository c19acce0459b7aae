#!/usr/bin/env bash
# Runs compute-sanitizer on a machine with a GPU. Needs a build with the tests in build/.
# racecheck is slow, so it gets one small test of each kernel that uses shared memory. memcheck gets all the kernels'
# tests, and each row that the filter in the first argument selects (by default all but Distributed).
set -euo pipefail
cd "$(dirname "$0")/../build"

# Every call of ours is checked already, and OpenACC's runtime and NCCL make calls that they expect to fail.
sanitize() { compute-sanitizer --error-exitcode 1 --report-api-errors no --tool "$@"; }
sanitize memcheck ./kernels_test --gtest_brief=1 --gtest_filter='*OnGpu*'
sanitize racecheck ./kernels_test --gtest_brief=1 --gtest_filter='SharedMemoryOnGpu.*'
sanitize memcheck --kernel-name kns=warpmark ./slabs_check gpu 1 # Through NCCL, whose own kernels take minutes to patch.
sanitize memcheck ./slabs_check gpu 3
sanitize memcheck --leak-check full ./bench --profile --require_gpu --benchmark_filter="${1:--/Distributed/}"
