#!/usr/bin/env bash
# The regression gate for CI: builds, measures, compares with the history on a git branch, measures suspect rows again,
# and with --record adds the run to that history. Run it in the checkout. docs/ci.md lists the settings.
# Exit code: 0 for no regression, 1 for a regression or a wrong result, 2 if the gate could not do its work.
set -Eeuo pipefail
trap 'exit 2' ERR

say() { printf 'gate: %s\n' "$*" >&2; }
case "$*" in
  '' | --record) record=${1:-} ;;
  *) say "usage: gate.sh [--record]" && exit 2 ;;
esac

bench=${WARPMARK_BENCH:-build/bench}
here=$(dirname "$0")
warpmark=${WARPMARK:-build/warpmark}
if [[ -z ${WARPMARK:-} && -x $here/warpmark ]]; then warpmark=$here/warpmark; fi # Installed, as warpmark-gate.
branch=${WARPMARK_BRANCH:-warpmark-history}
remote=${WARPMARK_REMOTE:-origin}
results=${WARPMARK_RESULTS:-warpmark-results}
judging=(--threshold "${WARPMARK_THRESHOLD:-5%}")
if [[ -n ${WARPMARK_THRESHOLDS:-} ]]; then judging+=(--thresholds "$WARPMARK_THRESHOLDS"); fi
if [[ ${WARPMARK_ALLOW_MISSING:-0} != 0 ]]; then judging+=(--allow-missing); fi
filter=${WARPMARK_FILTER:-.}
commit=$(git rev-parse HEAD)
verdict=0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# measure FILE FILTER
measure() {
  local status=0
  rm -f "$1"
  "$bench" --require_gpu --benchmark_repetitions="${WARPMARK_REPETITIONS:-5}" --benchmark_display_aggregates_only \
    --benchmark_filter="$2" --benchmark_out="$1" >"${1%.json}.txt" || status=$?
  if ((status == 1)); then
    say "a row gave a wrong result or a CUDA error:"
    grep FAILED "${1%.json}.txt" >&2 || true
    verdict=1
  fi
  ((status <= 1))
}

# judge FILE FILTER: writes the reports, and a filter for the rows that fail the gate.
judge() {
  local format status
  for format in table:txt markdown:md junit:xml; do
    status=0
    "$warpmark" compare "$work/history" "$1" "${judging[@]}" --filter="$2" --suspects "$work/suspects" \
      --format "${format%:*}" >"$results/report.${format#*:}" 2>"$work/problem" || status=$?
    if ((status > 1)); then
      cat "$work/problem" >&2
      echo "Nothing was compared: see the log." >"$results/report.md"
      # A new kind of machine starts a series of its own. Either way the run can still be recorded.
      grep -q 'no run from this kind of machine' "$work/problem" || verdict=2
      return
    fi
  done
  cat "$results/report.txt"
}

# Sets $tip to the history branch's newest commit, or to nothing if there is no such branch yet.
fetch_history() {
  tip=$(git ls-remote --heads "$remote" "refs/heads/$branch")
  if [[ -z $tip ]]; then return; fi
  git fetch --quiet "$remote" "refs/heads/$branch"
  tip=$(git rev-parse FETCH_HEAD)
}

# The commit is made without touching the checkout. Each run is a file of its own, so after losing a race for the
# branch it is enough to put the same file on the new tip.
push_record() {
  local file attempt tree
  "$warpmark" record "$results/run.json" --history "$work/new" --commit "$commit" >/dev/null
  file=$(basename "$work"/new/*.json)
  for attempt in 1 2 3 4 5; do
    fetch_history
    tree=$(
      export GIT_INDEX_FILE=$work/index
      git read-tree "${tip:---empty}"
      git update-index --add --cacheinfo "100644,$(git hash-object -w "$work/new/$file"),$file"
      git write-tree
    )
    if git push --quiet "$remote" "$(git -c user.name=Warpmark -c user.email=warpmark@localhost \
      commit-tree "$tree" ${tip:+-p "$tip"} -m "Record $commit"):refs/heads/$branch"; then
      say "recorded on $branch"
      return
    fi
    sleep "$attempt"
  done
  say "could not push to $branch; the run is in $results/run.json"
  return 1
}

if [[ -n ${WARPMARK_BUILD+set} ]]; then
  bash -c "$WARPMARK_BUILD"
elif [[ -x $here/run-bench.sh ]]; then
  "$here/run-bench.sh" --benchmark_list_tests >/dev/null
fi
if ! command -v "$bench" >/dev/null; then
  say "there is no program '$bench': set WARPMARK_BENCH to yours, and WARPMARK_BUILD to the command that builds it"
  exit 2
fi
mkdir -p "$results" "$work/history"
touch "$work/suspects"
rm -f "$results"/{report.{txt,md,xml},again.{json,txt}}
measure "$results/run.json" "$filter"

fetch_history
if [[ -z $tip ]]; then
  echo "No history yet, so nothing was compared." | tee "$results/report.md"
else
  git -C "$(git rev-parse --show-toplevel)" archive "$tip" | tar -x -C "$work/history"
  judge "$results/run.json" "$filter"
  suspects=$(<"$work/suspects")
  if [[ $suspects == . ]]; then suspects=$filter; fi
  # A missing row cannot be measured again, and a pattern for missing rows alone would select nothing.
  if [[ -n $suspects ]] && "$bench" --benchmark_list_tests --benchmark_filter="$suspects" >/dev/null 2>&1; then
    say "measuring the suspect rows again"
    if measure "$results/again.json" "$suspects"; then judge "$results/again.json" "$suspects"; fi
  fi
  if [[ -s $work/suspects ]]; then verdict=1; fi
fi

if [[ -n ${GITHUB_STEP_SUMMARY:-} ]]; then cat "$results/report.md" >>"$GITHUB_STEP_SUMMARY"; fi
# A red run is recorded too: once a change has stayed, it is the level that later runs are judged by.
if [[ -n $record ]]; then push_record; fi
exit "$verdict"
