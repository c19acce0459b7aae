#!/usr/bin/env bash
# browser_test.sh WARPMARK: opens the example's report in Chromium. Exits 77, for "skipped", if there is none.
set -euo pipefail
browser=$(command -v chromium chromium-browser google-chrome | head -n 1) || true
if [[ -z $browser ]]; then echo "no Chromium" && exit 77; fi
example=$(dirname "$0")/../docs/example
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

open_page() {
  "$browser" --headless --no-sandbox --disable-gpu --user-data-dir="$scratch/profile" --disable-background-networking \
    --host-resolver-rules='MAP * ~NOTFOUND' --enable-logging=stderr --window-size=1280,900 --dump-dom "file://$1" \
    >"$scratch/dom" 2>"$scratch/log"
  if grep CONSOLE "$scratch/log"; then echo "the console is not empty" && exit 1; fi
}

"$1" report "$example/h100.json" "$example/h100-himeno.json" -o "$scratch/overlay.html"
"$1" report "$example/h100.json" -o "$scratch/single.html"
for page in single overlay; do
  # As it is. Its policy forbids every request, and the browser would report each attempt on the console.
  open_page "$scratch/$page.html"
  (($(grep -o 'class="chart' "$scratch/dom" | wc -l) >= 60))

  # Without that policy, and with a script that looks at the layout.
  grep -v Content-Security-Policy "$scratch/$page.html" >"$scratch/probed.html"
  cat >>"$scratch/probed.html" <<'PROBE'
<script>
addEventListener('load', () => {
  const faults = performance.getEntriesByType('resource').map(request => 'a request for ' + request.name);
  for (const width of [1240, 336]) {
    document.body.style.width = width + 'px';
    if (document.body.scrollWidth > document.body.clientWidth) faults.push('too wide for ' + width);
    for (const chart of document.querySelectorAll('svg.chart')) {
      const frame = chart.getBoundingClientRect();
      const labels = [...chart.querySelectorAll('text')].map(text => [text.textContent, text.getBoundingClientRect()]);
      labels.forEach(([name, a], n) => {
        if (a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom) faults.push('clipped: ' + name);
        for (const [other, b] of labels.slice(0, n)) {
          if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom) faults.push(name + ' overlaps ' + other);
        }
      });
    }
  }
  if (faults.length > 0) console.error(faults.join('; '));
  document.title = 'probed';
});
</script>
PROBE
  open_page "$scratch/probed.html"
  grep -q '<title>probed</title>' "$scratch/dom"
done
