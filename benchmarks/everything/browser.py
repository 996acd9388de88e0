"""The actions of the browser, each timed from its request to the server's whole answer."""

import contextlib
import functools
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import httpx

from benchmarks.everything import commands, inputs
from benchmarks.everything.inputs import Action

QUESTIONS = {
    "Ask: who wins": {"kind": "styles", "first": "club", "second": "greedy"},
    "Ask: a habit": {"kind": "habit", "tip": "open-early"},
    "Ask: a tip of your own": {"kind": "line", "tip": "draw if pile < 6"},
    "Ask: the odds": {"kind": "odds", "event": "took", "by": "pile"},
    "Ask: a house rule": {"kind": "house-rule", "other_rules": "bga"},
    "Ask: a lesson": {"kind": "lesson", "theme": "safe-discards"},
    "Ask: a guide": {"kind": "guide"},
}
_SECONDS_BETWEEN_LOOKS, _SECONDS_TO_CHOOSE = 0.05, 1.5


class Server:
    """`canasta-sim serve` in a process of its own, which is ready for the rules once this is made."""

    def __init__(self, stack: contextlib.ExitStack, rules: str) -> None:
        words = [commands.PROGRAM, "serve", "--no-browser", "--port", "0", "--data", "home"]
        process = stack.enter_context(subprocess.Popen(words, stdout=subprocess.PIPE, text=True))
        stack.callback(process.terminate)
        assert process.stdout
        self.address = process.stdout.readline().strip()
        origin = self.address.partition("/?")[0]
        self.client = httpx.Client(
            base_url=f"{origin}/api/", headers={"Origin": origin}, timeout=600, trust_env=False
        )
        self.client.get(self.address)
        self.post(f"rules/{rules}/choose")
        while self.get("status").json()["state"] != "ready":
            time.sleep(_SECONDS_BETWEEN_LOOKS)

    def get(self, path: str) -> httpx.Response:
        return self.client.get(path).raise_for_status()

    def post(self, path: str, **content: Any) -> Any:
        return self.client.post(path, json=content).raise_for_status().json()

    def look_at_the_runs(self) -> None:
        """Do as a user does who has the page open, and chooses a question."""
        self.get("runs")
        time.sleep(_SECONDS_TO_CHOOSE)

    def finish(self, run: dict[str, Any]) -> None:
        """Wait for a run, and fetch its answer."""
        while (run := self.get(f"runs/{run['id']}").json())["state"] != "finished":
            if run["state"] == "failed":
                raise RuntimeError(run["error"])
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        self.get(f"reviews/{run['id']}" if run["experiment"] == "review" else f"runs/{run['id']}/answer")
        self.post(f"runs/{run['id']}/remove")


def _start(rules: str, _: bool) -> None:
    with contextlib.ExitStack() as stack:
        Server(stack, rules)


def _play(server: Server, rules: str, until: str) -> str:
    """Begin a game against `expert`, and draw and throw until this stage. Return its path."""
    game: str = "games/" + server.post("games", level="expert", partner_asks=False, rules=rules)["id"]
    state = server.get(game).json()
    while state["stage"] != until:
        steps = {"others": "go-on", "draw": "draw", "play": "throw", "score": "next-deal", "question": "no"}
        step = {"do": steps[state["stage"]], "changes": state["changes"]}
        tries = [
            {**step, "cards": [card]} for card in state["scene"]["seats"][0]["hand"] if step["do"] == "throw"
        ]
        answers = (
            server.client.post(f"{game}/step", json=one)
            for one in [*tries, step, {**step, "do": "follow-hint"}]
        )
        state = next(answer for answer in answers if answer.is_success).json()
    return game


def _ask(server: Server, rules: str, question: dict[str, Any], is_large: bool) -> None:
    size = {"effort": "usual", "hands": 6} if is_large else {"effort": "quick", "hands": 1}
    server.finish(server.post("questions", rules=rules, **question, **size))


def _review(server: Server, is_large: bool) -> None:
    record = Path(inputs.LONG_GAME if is_large else inputs.SHORT_GAME).read_bytes()
    headers = {"Content-Type": "application/octet-stream"}
    server.finish(server.client.post("reviews/upload", content=record, headers=headers).json())


def actions(rules: str, stack: contextlib.ExitStack) -> Iterator[Action]:
    yield Action("`serve`, until all is ready", functools.partial(_start, rules), has_large=False)
    server, draft = Server(stack, rules), {"preset": rules}
    small: dict[str, Callable[[bool], object]] = {
        "Our rules: the form": lambda _: server.get("rules/form"),
        "Our rules: a change": lambda _: server.post("rules/check", **draft, options={"hand_size": 12}),
        "Our rules: the sheet": lambda _: server.get(f"rules/{rules}/sheet"),
        "Play: a new game": lambda _: _play(server, rules, "draw"),
        "Play: a new game and a hint": lambda _: server.post(f"{_play(server, rules, 'play')}/hint"),
        "Play: all the steps of a deal": lambda _: _play(server, rules, "score"),
        "Play: a deal, and `expert`'s play of it": lambda _: server.get(
            f"{_play(server, rules, 'score')}/deals/1/same-cards"
        ),
        "Advice: a card entered": lambda _: server.post("cards", rules=draft, places={"hand": "4 6 6"}),
        "Advice": lambda _: server.post("advice", rules=draft, position=inputs.POSITION),
        "My players: a new one": lambda _: server.post("players", name="Mine", playbook_of=rules),
        "Ask: the menus": lambda _: [server.get(f"rules/{rules}/{part}") for part in ("questions", "menus")],
    }
    for name, act in small.items():
        yield Action(name, act, has_large=False)
    for name, question in QUESTIONS.items():
        yield Action(name, functools.partial(_ask, server, rules, question), before=server.look_at_the_runs)
    inputs.write_files(rules, functools.partial(commands.replay, rules))
    yield Action("Review", functools.partial(_review, server), before=server.look_at_the_runs)
