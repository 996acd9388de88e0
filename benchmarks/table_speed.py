"""Measure how soon the server answers at the table, against `expert`, with and without a question running.

python -m benchmarks.table_speed
"""

import contextlib
import shutil
import tempfile
import time
from collections import defaultdict
from typing import Any

import httpx
import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.everything.browser import Server

STEPS, CLICKS = 400, 150
NEW_GAME = {"level": "expert", "partner_asks": False, "rules": "classic"}
# This clicks, and waits until the table has been drawn again.
TIMED_CLICK = """async (one) => {
    const began = performance.now();
    one.click();
    do await new Promise(requestAnimationFrame); while (document.querySelector(".game[aria-busy=true]"));
    return performance.now() - began;
}"""


def times_of_steps(client: httpx.Client) -> dict[str, list[float]]:
    """Play by drawing and throwing the first legal card, and return the milliseconds of each kind of step."""
    times = defaultdict(list)
    state: dict[str, Any] = {"stage": "over"}
    for _ in range(STEPS):
        if state["stage"] == "over":
            game = client.post("games", json=NEW_GAME).json()["id"]
            state = client.get(f"games/{game}").json()
        step = {"others": "go-on", "draw": "draw", "play": "throw", "score": "next-deal", "question": "no"}[
            state["stage"]
        ]
        for card in state["scene"]["seats"][0]["hand"] if step == "throw" else [None]:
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


def times_in_browser(client: httpx.Client, address: str, rules: str) -> dict[str, list[float]]:
    """Draw, choose and throw in Chromium, and return the milliseconds from each click to the frame that answers it."""
    times: list[float] = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.add_init_script("localStorage.pace = 0")
        page.goto(address)
        stage = "over"
        while len(times) < CLICKS:
            if stage == "over":
                game = client.post("games", json={**NEW_GAME, "rules": rules}).json()["id"]
                page.goto(f"{address.partition('?')[0]}#play/{game}")
                page.reload()
            stage = (
                page.locator(".game:not([aria-busy=true]) .turn:not([data-stage=others])").get_attribute(
                    "data-stage"
                )
                or ""
            )
            selectors = {"over": [], "play": [".hand .card", ".turn .main"]}.get(stage, [".turn .main"])
            times += [page.locator(selector).first.evaluate(TIMED_CLICK) for selector in selectors]
    return {"a click": times}


def print_times(label: str, times_by_kind: dict[str, list[float]]) -> None:
    for kind, times in times_by_kind.items():
        median, most, longest = np.percentile(times, [50, 99, 100])
        print(f"{label}, {kind}: median {median:.0f} ms, 99 % within {most:.0f} ms, longest {longest:.0f} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as home, contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.chdir(home))
        server = Server(stack, "classic")
        client, address = server.client, server.address
        print_times("Idle", times_of_steps(client))
        for rules in ("classic", "hand-and-foot"):
            print_times(f"In the browser under {rules}", times_in_browser(client, address, rules))
        client.post("questions", json={"kind": "guide", "rules": "classic"})
        time.sleep(5)
        print_times("While a guide is made", times_of_steps(client))


if __name__ == "__main__":
    main()
