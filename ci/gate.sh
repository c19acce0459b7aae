#!/usr/bin/env bash
# Starts `warpmark gate`, the regression gate for CI, and builds warpmark first if it is this checkout's own.
# Run it in the checkout. docs/ci.md lists the settings.
set -euo pipefail

here=$(dirname "$0")
warpmark=${WARPMARK:-build/warpmark}
if [[ -z ${WARPMARK:-} && -x $here/warpmark ]]; then warpmark=$here/warpmark; fi # Installed, as warpmark-gate.
if [[ -z ${WARPMARK_BUILD+set} && -x $here/run-bench.sh ]]; then
  # By a relative path, so that an older commit is built by its own script.
  WARPMARK_BUILD="./$(printf %q "$(realpath --relative-to=. "$here")")/run-bench.sh --benchmark_list_tests >/dev/null"
  export WARPMARK_BUILD
fi

has_gate() { [[ $("$warpmark" --help 2>/dev/null) == *' gate '* ]]; }
has_gate || bash -c "${WARPMARK_BUILD:-true}" >&2 || true # The gate builds again, and reports a failure.
if ! has_gate; then
  rm -f "${WARPMARK_RESULTS:-warpmark-results}"/report.{txt,md,xml,json}
  echo "gate: '$warpmark' is missing or has no gate command: set WARPMARK to it, or mend its build" >&2
  exit 2
fi
exec "$warpmark" gate "$@"
