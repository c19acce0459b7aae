#!/usr/bin/env bash
# Runs compute-sanitizer on a machine with a GPU. Needs a build with the tests in build/.
# racecheck is slow, so it gets one small test of each kernel that uses shared memory. memcheck gets all the kernels'
# tests, and each row that the filter in the first argument selects (by default all that start kernels of ours).
set -euo pipefail
cd "$(dirname "$0")/../build"

# Each part says how long it took, and the longest comes last, so that a run that is cut short has shown the most.
sanitize() {
  local start=$SECONDS
  compute-sanitizer --error-exitcode 1 --tool "$@"
  echo "Clean after $((SECONDS - start)) s: $*"
}
sanitize memcheck ./kernels_test --gtest_brief=1 --gtest_filter='*OnGpu*:-*OpenAcc*:*OpenMp*'
sanitize racecheck ./kernels_test --gtest_brief=1 --gtest_filter='SharedMemoryOnGpu.*'

# The runtime of OpenACC and OpenMP makes calls that it expects to fail, and the libraries that carry halos may. Ours are all checked.
beside_libraries() { sanitize memcheck --report-api-errors no "$@"; }
beside_libraries ./kernels_test --gtest_brief=1 --gtest_filter='*OnGpu*OpenAcc*:*OnGpu*OpenMp*'
beside_libraries --kernel-name kns=warpmark ./slabs_check gpu 1 # Through NCCL, whose own kernels are left out.
beside_libraries ./slabs_check gpu 3

# VectorAdd's one thread takes minutes when each of its loads is watched. Its other rows run the same kernel.
left_out='Cpu|/Distributed/|(OpenAcc|OpenMpOffload)/|^VectorAdd.*/OneThread/'
# The largest sorts and products have smaller rows too.
left_out+='|^(Sort|TensorMatMul).*size:(1GiB|8192)'
sanitize memcheck --leak-check full ./bench --profile --require_gpu --benchmark_filter="${1:--$left_out}"
