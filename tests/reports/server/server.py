"""Run `canasta-sim serve` as a user would, and talk to it as its own pages do."""

import contextlib
import json
import time

import httpx

from tests.support import interrupt, start_command


class Server:
    def __init__(self, home, port=0):
        self.home = home
        self._cleanup = contextlib.ExitStack()
        words = ["serve", "--no-browser", "--port", port, "--data", home]
        self.process = self._cleanup.enter_context(start_command(words))
        self.address = self.process.stdout.readline().strip()
        """What `serve` printed, with the token."""
        origin = self.origin = self.address.partition("/?")[0]
        self.port = int(origin.rpartition(":")[2])
        self.client = httpx.Client(
            base_url=f"{origin}/api/", headers={"Origin": origin}, timeout=600, trust_env=False
        )
        self.client.get(self.address)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()

    def get(self, path):
        return _answer(self.client.get(path))

    def post(self, path, **content):
        return _answer(self.client.post(path, json=content))

    def upload(self, path, content):
        return self.client.post(path, content=content, headers={"Content-Type": "application/octet-stream"})

    def use_rules(self, preset, **options):
        self.post("rules/keep", name="Ours", preset=preset, options=options, replace=True)

    def begin(self, level, **more):
        return self.post("games", level=level, rules=self.get("rules")["chosen"]["id"], **more)["id"]

    def ask(self, **question):
        return self.post("questions", rules=self.get("rules")["chosen"]["id"], **question)

    def seeded_game(self, level, seed):
        """Begin a game, and return a copy of it with a seed of our own. No request can choose one."""
        begun = self.home / "games" / f"{self.begin(level)}.json"
        stored = json.loads(begun.read_text())
        stored["setup"]["seed"] = seed
        copy = begun.with_stem(f"{int(begun.stem, 16) + 1:018x}")
        copy.write_text(json.dumps({**stored, "actions": []}))
        self.post(f"games/{begun.stem}/remove")
        return copy.stem

    def wait_for(self, run, is_ready=lambda run: run["state"] == "finished"):
        while not is_ready(run := self.get(f"runs/{run['id']}")):
            assert run["state"] != "failed", run["error"]
            time.sleep(0.1)
        return run

    def stop(self, kill=False):
        """Stop it with Ctrl-C, or as a crash would. It must have printed no traceback."""
        if kill:
            self.process.kill()
        else:
            interrupt(self.process)
        with self._cleanup, contextlib.closing(self.client):
            errors = self.process.communicate(timeout=60)[1] if not kill else ""
            assert "Traceback" not in errors, errors


def _answer(response):
    assert response.status_code == 200, response.text
    return response.json()


def symbols(names):
    return [name.partition(":")[0] for name in names]


class Seat:
    """A person at the table, who sends steps over HTTP."""

    def __init__(self, server, level="club", game=None, seed=0):
        self.server = server
        self.id = game or server.seeded_game(level, seed)
        self.state = server.get(f"games/{self.id}")

    @property
    def hand(self):
        return symbols(self.state["scene"]["seats"][0]["hand"])

    def try_step(self, do, **more):
        step = {"do": do, "changes": self.state["changes"], **more}
        response = self.server.client.post(f"games/{self.id}/step", json=step)
        assert response.status_code in (200, 400), response.text
        if response.status_code == 200:
            self.state = response.json()
        return response

    def step(self, do, **more):
        return _answer(self.try_step(do, **more))

    def play_until(self, stage, rng):
        while self.state["stage"] != stage:
            self.play_a_step(rng)

    def play_a_step(self, rng):
        """Do something, knowing no rules: try steps until the server accepts one that gets on with the game."""
        stage = self.state["stage"]
        if stage in ("others", "score", "question"):
            self.step({"others": "go-on", "score": "next-deal", "question": rng.choice(["yes", "no"])}[stage])
            return
        self.lay_what_can_be_laid(rng)
        while not self.try_to_take_draw_or_throw(rng):
            if not self.state["can_take_back"]:
                self.step("follow-hint")
                return
            self.step("take-back")

    def try_to_take_draw_or_throw(self, rng):
        """Return whether the server accepted any of the steps that could end this stage of the turn."""
        top, hand = symbols(self.state["scene"]["pile"][-1:]), self.hand
        if self.state["stage"] == "draw":
            tries = [("take", [card for card in hand if card in top]), ("take", []), ("draw", [])]
        else:
            tries = [("throw", [card]) for card in rng.sample(hand, len(hand))] or [("throw", [])]
        return any(
            self.try_step(do, cards=cards, keep_three=rng.random() < 0.3).is_success for do, cards in tries
        )

    def lay_what_can_be_laid(self, rng):
        if self.state["stage"] == "draw" and rng.random() < 0.7:
            return
        melded = [meld["rank"] for meld in self.state["scene"]["sides"][0]["melds"]]
        for rank in dict.fromkeys(self.hand):
            cards = [card for card in self.hand if card == rank]
            if rank in ("2", "Jo") and melded and cards:
                self.try_step("lay", cards=cards[:1], onto=rng.choice(melded))
            elif len(cards) >= 3 or rank in melded:
                self.try_step("lay", cards=cards)
            elif len(cards) == 2 and "2" in self.hand:
                self.try_step("lay", cards=[*cards, "2"])
