#!/usr/bin/env bash
# ci/fuzz.sh SECONDS [FOLDER…]: fuzzes the result readers under the address and undefined-behaviour sanitizers.
# The folders hold result files to start from. Needs clang with libFuzzer.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
seconds=${1:?give the seconds to run for}
shift

cmake -S "$root" -B "$root/build-fuzz" -DCMAKE_CXX_COMPILER=clang++ -DWARPMARK_BENCH=OFF -DWARPMARK_FUZZ=ON \
  -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS='-O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
cmake --build "$root/build-fuzz" --target fuzz_readers --parallel "$(nproc)"
mkdir -p "$root/build-fuzz/corpus"
"$root/build-fuzz/fuzz_readers" -max_total_time="$seconds" -max_len=4096 -timeout=5 \
  -artifact_prefix="$root/build-fuzz/" "$root/build-fuzz/corpus" "$@"
