#!/usr/bin/env bash
# gate_test.sh WARPMARK: runs ci/gate.sh in a scratch repository, on a stand-in for bench whose time is in a file.
set -euo pipefail
export WARPMARK=$1 WARPMARK_BUILD=true WARPMARK_BENCH=./bench
unset GITHUB_STEP_SUMMARY
gate=$(cd "$(dirname "$0")/../ci" && pwd)/gate.sh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git init --quiet --bare "$scratch/remote"
git clone --quiet "$scratch/remote" "$scratch/clone" 2>/dev/null
cd "$scratch/clone"

cat >bench <<'BENCH'
#!/usr/bin/env bash
for flag in "$@"; do if [[ $flag == --benchmark_out=* ]]; then out=${flag#*=}; fi; done
if [[ -z ${out:-} ]]; then exit 0; fi
if [[ $1 != --require_gpu || -e no-gpu ]]; then exit 2; fi
time=$(<speed)
if [[ -e hiccup ]]; then time=300 && rm hiccup; fi
row() { printf '{"name": "a<b>(c)/8", "run_type": "iteration", "real_time": %s.%s}' "$time" "$1"; }
printf '{"context": {"run": "%s", "gpu_name": "%s"}, "benchmarks": [%s, %s, %s]}' \
  "$(date +%s%N)" "${GPU:-A}" "$(row 1)" "$(row 2)" "$(row 3)" >"$out"
BENCH
chmod +x bench

# expect EXIT_CODE TIME WHAT [GATE_FLAG]
expect() {
  local status=0
  echo "$2" >speed
  git add speed
  git -c user.name=Test -c user.email=test@localhost commit --quiet --allow-empty -m "$3"
  "$gate" "${@:4}" >log 2>&1 || status=$?
  if ((status != $1)); then echo "$3: exit code $status, not $1" && cat log && exit 1; fi
}
records() { git -C ../remote ls-tree --name-only warpmark-history | wc -l; }

expect 0 100 "the first run" --record
expect 0 100 "no change" --record
touch hiccup
expect 0 100 "a slowdown that does not repeat"
grep -q 'measuring the suspect rows again' log
[[ $(records) == 2 ]]
expect 1 150 "a slowdown" --record
grep -q '<failure' warpmark-results/report.xml
grep -q 'Regression' warpmark-results/report.md
[[ $(records) == 3 ]]
GPU=B expect 0 900 "a new kind of machine" --record
[[ $(records) == 4 ]]
WARPMARK_THRESHOLD=lots expect 2 100 "a bad setting"
touch no-gpu
expect 2 100 "no GPU" --record
[[ $(records) == 4 ]]
