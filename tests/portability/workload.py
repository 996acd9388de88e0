"""Do the product's main jobs, and print a signature of each. Every platform must print the same.

`platforms.py` runs this file with each platform's Python, in a folder that holds the example plug-in.
"""

import contextlib
import io
import json
import platform
import sys
from pathlib import Path

import cli
from simcore.experiments.framework import runner


def answer(*words):
    print(f"  canasta-sim {' '.join(words)}", file=sys.stderr, flush=True)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        code = cli.run([*words, "--json"])
    if code:
        raise SystemExit(f"That ended with exit code {code}.")
    return json.loads(printed.getvalue())


def signature(line):
    return answer(*line.split())["signature"]


found = {
    "club": signature("compare club greedy --games 2000"),
    "club, American": signature("compare club greedy --rules american --games 500"),
    "expert": signature("compare expert greedy --games 200"),
    "plug-in": signature("compare freezer.py club --games 500"),
    "saved": signature("compare club greedy --games 600 --out saved"),
    "resumed": signature("compare club greedy --games 2000 --out saved"),
}
runner.SPECIALISE_FROM_GAMES = 1  # Even a short run then gets the specialised engine.
found["specialised"] = signature("compare greedy greedy --games 2000 --seed 1")
advice = answer(
    "advise", "--hand", "KK 88 5 4 *", "--melds", "999 QQQQ", "--pile", "? 7 K", "--rollouts", "64"
)
# Means of whole numbers are exact. The ends of intervals may differ in their last digits.
found["advise"] = sorted(
    [move["play"], move["rollouts"], move["stranded_points"]] for move in advice["moves"]
)
if found["resumed"] != found["club"] or not Path("saved", "report.html").exists():
    raise SystemExit("The resumed run differs from the unbroken one, or has no report.")
description = f"{platform.system()} {platform.machine()}, Python {platform.python_version()}"
Path("found.json").write_text(json.dumps({"platform": description, "signatures": found}))
