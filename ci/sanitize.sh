#!/usr/bin/env bash
# sanitize.sh [FILTER]: runs compute-sanitizer on a machine with a GPU. Needs a build with the tests in build/.
# The kernels' tests have the awkward sizes. racecheck is slow, so it gets one small test of each kernel that uses shared
# memory. Then `bench --sanitize` takes each row that the filter selects: by default, all that start kernels of ours.
set -euo pipefail
cd "$(dirname "$0")/../build"

sanitize() { compute-sanitizer --error-exitcode 1 --report-api-errors no --tool "$@"; }

# VectorAdd's one thread takes minutes when each of its loads is watched. Its other rows run the same kernel.
left_out='Cpu|/Distributed/|(OpenAcc|OpenMpOffload)/|^VectorAdd.*/OneThread/'
# The largest sorts and products have smaller rows too.
left_out+='|^(Sort|TensorMatMul).*size:(1GiB|8192)|^MatMul.*/(Naive|SharedTiles)/size:[0-9]{4}'
left_out+='|^Attention.*length:8192|^Convolution.*/(Plain|ConstantWeights)/.*15x15'

sanitize memcheck ./kernels_test --gtest_brief=1 --gtest_filter='*OnGpu*'
sanitize racecheck ./kernels_test --gtest_brief=1 --gtest_filter='SharedMemoryOnGpu.*'
sanitize memcheck --kernel-name kns=warpmark ./slabs_check gpu 1 # Through NCCL, whose own kernels are left out.
sanitize memcheck ./slabs_check gpu 3
./bench --sanitize=memcheck --profile --require_gpu --benchmark_filter="${1:--$left_out}"
echo "Clean after $SECONDS s."
