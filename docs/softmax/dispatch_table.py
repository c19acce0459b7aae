"""Turns the winners of a tuning run into the lines of a C++ table.

warpmark rank run.json --best --format json | python3 dispatch_table.py > dispatch.inc
"""

import json
import sys

KERNELS: dict[str, str] = {"ThreePasses": "three_passes", "Online": "online", "OneRead": "one_read"}

text: str = sys.stdin.read()
if not text:
    sys.exit("No table, as `warpmark rank` gave no ranking.")
ranking: dict[str, list] = json.loads(text)
if ranking["failed"] or ranking["warnings"]:
    sys.exit("No table, as the run has failures or warnings: `warpmark rank run.json --best` shows them.")
winners: dict[int, dict] = {int(row["axes"]["columns"]): row for row in ranking["rows"]}
if len(winners) < len(ranking["rows"]):
    sys.exit("No table, as it goes by the columns alone: choose one number of rows with --filter.")

for columns, winner in sorted(winners.items()):
    axes: dict[str, str] = winner["axes"]
    arguments: str = ", ".join(axes[name] for name in ("tile", "items") if name in axes)
    print(f"{{{columns}, {KERNELS[winner['variant_name']]}<{arguments}>, {axes['tile']}}},")
