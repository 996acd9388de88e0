"""Measure how soon the server answers at the table, against `expert`, with and without a question running.

python -m benchmarks.table_speed
"""

import contextlib
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import httpx
import numpy as np

STEPS = 400


def times_of_steps(client: httpx.Client) -> dict[str, list[float]]:
    """Play by drawing and throwing the first legal card, and return the milliseconds of each kind of step."""
    times = defaultdict(list)
    state = {"stage": "over"}
    for _ in range(STEPS):
        if state["stage"] == "over":
            game = client.post("games", json={"level": "expert", "partner_asks": False}).json()["id"]
            state = client.get(f"games/{game}").json()
        step = {"others": "go-on", "draw": "draw", "play": "throw", "score": "next-deal", "question": "no"}[
            state["stage"]
        ]
        for card in state["hand"] if step == "throw" else [None]:
            began = time.perf_counter()
            answer = client.post(
                f"games/{game}/step",
                json={"do": step, "changes": state["changes"], "cards": [card] if card else []},
            )
            times["a turn of expert" if step == "go-on" else "a click"].append(
                1000 * (time.perf_counter() - began)
            )
            if answer.is_success:
                state = answer.json()
                break
        else:
            state = {"stage": "over"}
    return times


def print_times(label: str, client: httpx.Client) -> None:
    for kind, times in times_of_steps(client).items():
        median, most, longest = np.percentile(times, [50, 99, 100])
        print(f"{label}, {kind}: median {median:.0f} ms, 99 % within {most:.0f} ms, longest {longest:.0f} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as home, contextlib.ExitStack() as stack:
        words = [
            str(Path(sys.executable).with_name("canasta-sim")),
            "serve",
            "--no-browser",
            "--port",
            "0",
            "--data",
            home,
        ]
        server = stack.enter_context(subprocess.Popen(words, stdout=subprocess.PIPE, text=True))
        stack.callback(server.terminate)
        assert server.stdout
        address = server.stdout.readline().strip()
        origin = address.partition("/?")[0]
        client = httpx.Client(
            base_url=f"{origin}/api/", headers={"Origin": origin}, timeout=600, trust_env=False
        )
        client.get(address)
        while client.get("status").json()["state"] != "ready":
            time.sleep(0.5)
        print_times("Idle", client)
        client.post("questions", json={"kind": "guide"})
        time.sleep(5)
        print_times("While a guide is made", client)


if __name__ == "__main__":
    main()
