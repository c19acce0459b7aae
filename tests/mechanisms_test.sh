#!/usr/bin/env bash
# mechanisms_test.sh NVCC OBJECT…: the compiler has not removed what a kernel is there to show.
# It reads Hopper's machine code in the kernels' object files.
set -euo pipefail
cd "$(dirname "$0")/.."
nvcc=$1
objects=("${@:2}")
PATH=$(dirname "$nvcc"):$PATH:$PWD/build-disassembler/bin
type -P cuobjdump nvdisasm >/dev/null || { echo "Skipped: needs cuobjdump and nvdisasm" && exit 77; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
status=0

# disassemble FILE: each instruction goes on a line, after its kernel's name and a tab.
disassemble() {
  local object
  object=$(printf '%s\n' "${objects[@]}" | grep -F "/$1.cu.o")
  [[ $(cuobjdump -all -lelf "$object") == *.sm_90.* ]] || { echo "Skipped: this build is not for sm_90" && exit 77; }
  cuobjdump -sass -arch sm_90 "$object" | c++filt | sed -E 's/\(anonymous namespace\):://g; s/warpmark::([a-z_]+::)?//g' |
    awk '/Function :/ { $1 = $1; kernel = $0 } /^ +\/\*[0-9a-f]+\*\/ / { print kernel "\t" $0 }' >"$scratch/lines"
}

# has KERNEL INSTRUCTION LEAST MOST
has() {
  local count
  grep -F " $1(" "$scratch/lines" | cut -f 2- >"$scratch/kernel" || { echo "there is no kernel $1" && exit 1; }
  count=$(grep -cE "$2" "$scratch/kernel" || true)
  if ((count < $3 || count > $4)); then echo "$1 has $count of '$2', and should have $3 to $4" && status=1; fi
}

disassemble memory/bandwidth
has four_scalars_each 'LDG.E ' 4 4
has 'one_pack_each<(Op)2, float, 16>' 'LDG.E.128' 1 1

disassemble memory/bank_conflicts
has 'load_kernel<float>' 'LDS ' 32 64
has 'store_kernel<float>' 'STS ' 32 64

disassemble memory/constant_broadcast
has 'sum_fixed<float>' 'c\[0x3\]' 64 256
has 'sum_fixed<float>' 'FADD' 256 260 # One round: with more in line, their words would be kept in registers.
has 'sum_by_lane<float, (Source)0>' 'c\[0x3\]' 0 0
has 'sum_by_lane<float, (Source)1>' 'LDC R.*c\[0x3\]\[R' 32 32
has 'sum_by_lane<float, (Source)2>' 'LDG.E ' 32 32

disassemble memory/local_memory
has 'fixed_indices<256>' 'LDL|STL' 0 0
has 'fixed_indices<1024>' 'LDL' 50 1000
has variable_indices 'LDL' 50 1000

disassemble memory/texture
has 'read_often<(Reuse)1, (Path)0>' 'LDG.E ' 8 8
has 'read_often<(Reuse)1, (Path)1>' 'LDG.E.CONSTANT' 8 8
has 'read_often<(Reuse)1, (Path)3>' ' TEX' 8 8

disassemble execution/arithmetic
has 'chains_kernel<(Op)0, float>' 'FADD' 328 340
has 'chains_kernel<(Op)5, float>' ';' 400 1024 # A square root's loop fits in 16 KiB of instructions.

disassemble execution/atomics
has 'in_global<(Op)0, int>' 'REDG?\.E' 8 8
has 'in_global<(Op)0, int>' 'VOTE|REDUX' 0 0

disassemble execution/barrier
has 'rounds_kernel<true>' 'BAR' 1 1
has 'rounds_kernel<false>' 'BAR' 0 0

disassemble execution/divergence
has 'split_by_lane<float>' 'BRA|BRX' 32 200
has 'short_branches<float>' 'BRA|BRX' 1 3

disassemble execution/occupancy
has dot_kernel 'BAR' 11 11

disassemble execution/warp_primitives
has 'rounds_of<&vote_in_shared_memory>' 'ATOM|VOTE' 0 0
has 'rounds_of<&match_in_shared_memory>' 'ATOM|MATCH' 0 0
has 'rounds_of<&match>' 'MATCH' 8 8

disassemble matmul/tensor_mat_mul
has 'by_mma<__nv_bfloat16, (Copy)0>' 'LDGSTS' 0 0
has 'by_mma<__nv_bfloat16, (Copy)0>' 'LDSM' 24 24
has 'by_mma<__nv_bfloat16, (Copy)1>' 'LDGSTS' 16 16
has 'by_mma<__nv_bfloat16, (Copy)1>' 'LDSM' 24 24
exit "$status"
