#!/usr/bin/env bash
# sanitize.sh [FILTER]: runs compute-sanitizer on a machine with a GPU. Needs a build with the tests in build/.
# racecheck is slow, so it gets one small test of each kernel that uses shared memory. memcheck gets all the kernels'
# tests, and each row that the filter selects (by default all that start kernels of ours).
# WARPMARK_JOBS processes share the card (default 1). Each may take 10 GB of it.
set -euo pipefail
cd "$(dirname "$0")/../build"
jobs=${WARPMARK_JOBS:-1}

sanitize() { compute-sanitizer --error-exitcode 1 --tool "$@"; }

# The runtime of OpenACC and OpenMP makes calls that it expects to fail, and the libraries that carry halos may. Ours are all checked.
beside_libraries() { sanitize memcheck --report-api-errors no "$@"; }

# VectorAdd's one thread takes minutes when each of its loads is watched. Its other rows run the same kernel.
left_out='Cpu|/Distributed/|(OpenAcc|OpenMpOffload)/|^VectorAdd.*/OneThread/'
# The largest sorts and products have smaller rows too.
left_out+='|^(Sort|TensorMatMul).*size:(1GiB|8192)'
rows=$(./bench --benchmark_list_tests --benchmark_filter="${1:--$left_out}")

# share N: process N's part of the work, from 0.
share() {
  local batch
  export GTEST_TOTAL_SHARDS=$jobs GTEST_SHARD_INDEX=$1
  sanitize memcheck ./kernels_test --gtest_brief=1 --gtest_filter='*OnGpu*:-*OpenAcc*:*OpenMp*'
  sanitize racecheck ./kernels_test --gtest_brief=1 --gtest_filter='SharedMemoryOnGpu.*'
  # A hundred rows at a time, since a filter's length has a limit.
  split --number="r/$(($1 + 1))/$jobs" <<<"$rows" | xargs --no-run-if-empty --max-args=100 | while read -r batch; do
    sanitize memcheck --leak-check full ./bench --profile --require_gpu --benchmark_filter="^(${batch// /|})\$" </dev/null
  done
}

with_libraries() {
  beside_libraries ./kernels_test --gtest_brief=1 --gtest_filter='*OnGpu*OpenAcc*:*OnGpu*OpenMp*'
  beside_libraries --kernel-name kns=warpmark ./slabs_check gpu 1 # Through NCCL, whose own kernels are left out.
  beside_libraries ./slabs_check gpu 3
}

with_libraries &
processes=($!)
for ((n = 0; n < jobs; ++n)); do
  share "$n" &
  processes+=($!)
done
status=0
for process in "${processes[@]}"; do wait "$process" || status=1; done
if ((status == 0)); then echo "Clean after $SECONDS s."; else echo "Not clean: see above." >&2; fi
exit "$status"
