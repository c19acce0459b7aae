#!/usr/bin/env bash
# Runs clang-format, shellcheck and clang-tidy on all code. Needs a build with the tests in build/.
set -euo pipefail
cd "$(dirname "$0")/.."

status=0
find bench docs kernels tests tools -regex '.*\.\(cpp\|hpp\|cu\|cuh\)' -print0 |
  xargs -0 clang-format-14 --dry-run --Werror || status=1
shellcheck --external-sources ci/*.sh cmake/*.sh docs/*.sh tests/*.sh .ci/run || status=1
# clang-tidy cannot parse current CUDA headers as device code, so .cu files have nvcc's warnings alone.
# It reads the build's commands less GCC's flags for offloading, and passes over optional parts that this machine lacks.
mkdir -p build/lint
sed -E 's/ -(fopenacc|foffload[^ ]*)//g' build/compile_commands.json >build/lint/compile_commands.json
optional='.*/\(mpi\|nccl\|open_acc\|cupti_session\)\.cpp'
find bench kernels tests tools -name '*.cpp' \( ! -regex "$optional" -o -exec grep -qF {} build/compile_commands.json \; \) -print0 |
  xargs -0 -n 1 -P "$(nproc)" clang-tidy-14 -p build/lint --quiet --extra-arg=-Wno-unknown-warning-option \
    --extra-arg=-Wno-unknown-pragmas --extra-arg="-idirafter$(c++ -print-file-name=include)" \
    2> >(grep -v 'warnings\? generated' >&2) || status=1
if ((status == 0)); then echo "Lint: clean"; else echo "Lint: FAILED"; fi
exit "$status"
