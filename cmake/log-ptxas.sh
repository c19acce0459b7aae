#!/usr/bin/env bash
# log-ptxas.sh NVCC ARGUMENT…       compiles, and keeps what ptxas says about each kernel beside the object file.
# log-ptxas.sh --collect LOG OBJECT… joins what was kept for these objects.
# A log for each object stays whole in a parallel build, and current in an incremental one.
set -euo pipefail

if [[ $1 == --collect ]]; then
  for object in "${@:3}"; do
    if [[ -f $object.ptxas ]]; then cat "$object.ptxas"; fi
  done >"$2"
  exit
fi

object='' previous=''
for argument in "$@"; do
  if [[ $previous == -o ]]; then object=$argument; fi
  previous=$argument
done
status=0
"$@" -Xptxas=-v 2>"$object.ptxas" || status=$?
grep -vE '^ptxas info|bytes stack frame' "$object.ptxas" >&2 || true
exit "$status"
