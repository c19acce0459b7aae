#!/usr/bin/env bash
# regenerate.sh [--check] [WARPMARK]: makes the chart and tables of the README and the docs from example/h100.json.
# With --check it changes nothing, and fails if they are out of date.
set -euo pipefail
docs=$(cd "$(dirname "$0")" && pwd)
out=$docs
if [[ ${1:-} == --check ]]; then
  shift
  out=$(mktemp -d)
  trap 'rm -rf "$out"' EXIT
fi
warpmark=${1:-$docs/../build/warpmark}
run=$docs/example/h100.json

# page FILE TITLE COMMAND…
page() {
  {
    printf '# %s\n\n' "$2"
    echo "From \`./bench\`, with the distributed rows at XL, on an H100 80GB HBM3, [example/h100.json](example/h100.json), by \`docs/regenerate.sh\`."
    echo
    "$warpmark" "${@:3}" "$run" --format markdown
  } >"$out/$1"
}

"$warpmark" report "$run" -o "$out/himeno.svg" >/dev/null
grep -q "sweeps a pass)" "$out/himeno.svg" # No score of several sweeps a pass may stand without those words.
page claims.md "What is taught, and what an H100 does" claims
page h100.md "The variants of each job on an H100" rank

readme=$(
  sed '/^<!-- from docs/q' "$docs/../README.md"
  "$warpmark" rank "$run" --filter '^Himeno<float>/.*/size:L/(manual|block|kernel)' --baseline CpuParallel --format markdown | sed -n '3,$p'
  echo
  sed -n '/^<!-- end -->/,$p' "$docs/../README.md"
)
if [[ $out == "$docs" ]]; then printf '%s\n' "$readme" >"$docs/../README.md"; fi
diff -u "$docs/../README.md" <(printf '%s\n' "$readme")
for file in himeno.svg claims.md h100.md; do diff -u "$docs/$file" "$out/$file"; done
