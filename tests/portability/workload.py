"""Do the product's main jobs, and print a signature of each. Every platform must print the same.

`platforms.py` runs this file with each platform's Python, in a folder that holds the example plug-in.
"""

import contextlib
import io
import json
import os
import platform
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import cli
from simcore.experiments.framework import runner

SECONDS_FOR_A_QUESTION = 600


def answer(*words):
    print(f"  canasta-sim {' '.join(words)}", file=sys.stderr, flush=True)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        code = cli.run([*words, "--json"])
    if code:
        raise SystemExit(f"That ended with exit code {code}.")
    return json.loads(printed.getvalue())


def signature(line):
    return answer(*line.split())["signature"]


def verdict_from_the_browser():
    """Start the server, ask it a question as its page would, and return the answer's first sentences."""
    print("  canasta-sim serve", file=sys.stderr, flush=True)
    words = ["-c", "import cli; cli.main()", "serve", "--no-browser", "--port", "0", "--data", "home"]
    with subprocess.Popen([sys.executable, *words], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            origin = address.partition("/?")[0]
            browser = urllib.request.build_opener(
                urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
            )
            browser.addheaders = [("Origin", origin)]
            browser.open(address).close()
            question = {
                "kind": "styles",
                "rules": "classic",
                "first": "club",
                "second": "greedy",
                "effort": "quick",
            }
            request = urllib.request.Request(
                f"{origin}/api/questions", json.dumps(question).encode(), {"Content-Type": "application/json"}
            )
            run = json.load(browser.open(request))
            for _ in range(SECONDS_FOR_A_QUESTION):
                run = json.load(browser.open(f"{origin}/api/runs/{run['id']}"))
                if run["state"] == "finished":
                    return run["verdict"]
                if run["state"] == "failed":
                    break
                time.sleep(1)
            raise SystemExit(f"The browser's question got no answer: {run}")
        finally:
            server.kill()


found = {
    "club": signature("compare club greedy --games 2000"),
    "club, American": signature("compare club greedy --rules american --games 500"),
    "club, Hand and Foot": signature("compare club greedy --rules hand-and-foot --games 200"),
    "expert": signature("compare expert greedy --games 200"),
    "plug-in": signature("compare freezer.py club --games 500"),
    "saved": signature("compare club greedy --games 600 --out saved"),
    "resumed": signature("compare club greedy --games 2000 --out saved"),
}
tips = answer("tips", "hold-a-pair", "--strategy", "club", "--games", "2000")
found["deal by deal"] = [round(row["effect"]["value"], 9) for row in tips["rows"]]
runner.SPECIALISE_FROM_GAMES = 1  # Even a short run then gets the specialised engine.
found["specialised"] = signature("compare greedy greedy --games 2000 --seed 1")
advice = answer(
    "advise", "--hand", "KK 88 5 4 *", "--melds", "999 QQQQ", "--pile", "? 7 K", "--rollouts", "64"
)
# Means of whole numbers are exact. The ends of intervals may differ in their last digits.
found["advise"] = sorted(
    [move["play"], move["rollouts"], move["stranded_points"]] for move in advice["moves"]
)
# Under an emulator, this Python cannot start another.
if not os.environ.get("IS_EMULATED"):
    found["browser"] = verdict_from_the_browser()
if found["resumed"] != found["club"] or not Path("saved", "report.html").exists():
    raise SystemExit("The resumed run differs from the unbroken one, or has no report.")
description = f"{platform.system()} {platform.machine()}, Python {platform.python_version()}"
Path("found.json").write_text(json.dumps({"platform": description, "signatures": found}))
