"""Measure how fast other programs can use the engine, on one core, beside two environments of gin rummy.

    pip install open_spiel rlcard pettingzoo
    python -m benchmarks.open_engine

Every environment is stepped at random, and gives an observation and a mask at each step. The rounds take turns, so that
a change in the machine's speed falls on all alike, and the median round is given.
"""

import importlib
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import simcore

ROUNDS, SECONDS = 5, 2.0
GAMES_AT_ONCE = 4096
CHOOSER = """
import numpy as np
random = np.random.default_rng(0)
def choose(observation, action_mask):
    return (random.random(action_mask.shape) + action_mask).argmax(axis=1)
"""
PLAYER = """
import re
def play(position):
    if "question" in position:
        return {"yes": False}
    return {"discard": re.match("Jo|3b|.", position["hand"])[0]} if position["drawn"] else {"draw": True}
"""
RECORDER = """
import json, simcore
def play(position):
    with open(__file__ + ".jsonl", "a") as file:
        print(json.dumps(position), file=file)
    return simcore.move(position, "expert")
"""
Steps = Iterator[tuple[int, float]]
"""Yields a number of steps, and the seconds of them that are not to be counted."""


def open_spiel() -> Steps:
    game = importlib.import_module("pyspiel").load_game("gin_rummy")
    while True:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            if not state.is_chance_node():
                state.observation_tensor(), state.legal_actions_mask()
                steps += 1
            state.apply_action(random.choice(state.legal_actions()))
        yield steps, 0.0


def rlcard() -> Steps:
    env = importlib.import_module("rlcard").make("gin-rummy")
    while True:
        (state, _), steps = env.reset(), 0
        while not env.is_over():
            state, _ = env.step(random.choice(list(state["legal_actions"])))
            steps += 1
        yield steps, 0.0


def batch_env(rules: str, counts_picking: bool) -> Steps:
    env, generator = simcore.BatchEnv(GAMES_AT_ONCE, rules, jobs=1), np.random.default_rng(0)
    mask = env.reset().action_mask
    while True:
        began = time.perf_counter()
        noise = generator.bit_generator.random_raw(mask.size // 8).view(np.uint8).reshape(mask.shape)
        actions = ((noise | 1) * mask.view(np.uint8)).argmax(axis=1)
        picking = time.perf_counter() - began
        mask = env.step(actions).action_mask
        yield GAMES_AT_ONCE, 0.0 if counts_picking else picking


def petting_zoo() -> Steps:
    env = simcore.pettingzoo_env()
    while True:
        env.reset()
        steps = 0
        for _ in env.agent_iter():
            observation, _, has_ended, _, _ = env.last()
            env.step(None if has_ended else random.choice(observation["action_mask"].nonzero()[0]))
            steps += not has_ended
        yield steps, 0.0


def steps_a_second(stepping: Steps) -> float:
    began, steps, left_out = time.perf_counter(), 0, 0.0
    while time.perf_counter() - began < SECONDS:
        more, uncounted = next(stepping)
        steps, left_out = steps + more, left_out + uncounted
    return steps / (time.perf_counter() - began - left_out)


def compare_environments() -> None:
    environments = {
        "OpenSpiel's gin_rummy": (open_spiel(), ""),
        "BatchEnv, classic": (batch_env("classic", True), "OpenSpiel's gin_rummy"),
        "BatchEnv, classic, without the picking": (batch_env("classic", False), "OpenSpiel's gin_rummy"),
        "BatchEnv, american": (batch_env("american", True), "OpenSpiel's gin_rummy"),
        "BatchEnv, hand-and-foot": (batch_env("hand-and-foot", True), "OpenSpiel's gin_rummy"),
        "RLCard's gin-rummy": (rlcard(), ""),
        "PettingZoo, classic": (petting_zoo(), "RLCard's gin-rummy"),
    }
    for stepping, _ in environments.values():
        next(stepping)  # This compiles.
    rounds = [{name: steps_a_second(one) for name, (one, _) in environments.items()} for _ in range(ROUNDS)]
    speeds = {name: statistics.median(one[name] for one in rounds) for name in environments}
    for name, (_, peer) in environments.items():
        ratio = f"{speeds[name] / speeds[peer]:6.1f} times {peer}" if peer else ""
        print(f"{name:42}{speeds[name]:12,.0f} steps a second {ratio}")


def seconds_of(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def time_players(folder: Path, rules: str) -> None:
    for name, source, games in (("choose", CHOOSER, 4800), ("play", PLAYER, 100)):
        if name == "play" and rules != "classic":
            continue  # Under other rules its first card may be no legal discard.
        (file := folder / f"{name}.py").write_text(source)
        simcore.compare(file, "greedy", games=2, rules=rules)
        speed = simcore.compare(file, "greedy", games=games, rules=rules, jobs=1).timing["games_per_second"]
        print(f"{f'{name} against greedy, {rules}':42}{speed:12,.0f} games a second")


def time_moves(folder: Path, rules: str) -> None:
    (recorder := folder / f"{rules}.py").write_text(RECORDER)
    simcore.compare(recorder, "expert", games=10, rules=rules)
    lines = Path(f"{recorder}.jsonl").read_text().splitlines(keepends=True)
    command, pipe = (
        [sys.executable, "-c", "import cli; cli.main()", "move", "--rules", rules],
        subprocess.PIPE,
    )
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:

        def ask(line: str) -> None:
            assert process.stdin and process.stdout
            process.stdin.write(line)
            process.stdin.flush()
            assert "error" not in process.stdout.readline()

        ask(lines[0])
        milliseconds = 1000 * seconds_of(lambda: list(map(ask, lines[1:]))) / len(lines[1:])
    print(f"{f'move with expert, {rules}':42}{milliseconds:12.2f} ms a line")


def main() -> None:
    compare_environments()
    with tempfile.TemporaryDirectory() as folder:
        for rules in ("classic", "american", "hand-and-foot"):
            time_players(Path(folder), rules)
            time_moves(Path(folder), rules)


if __name__ == "__main__":
    main()
