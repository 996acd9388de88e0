"""The actions of the command line."""

import contextlib
import functools
import itertools
import json
import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from benchmarks.everything import inputs
from benchmarks.everything.inputs import SEED, Action

PROGRAM = str(Path(sys.executable).with_name("canasta-sim"))
_numbers = itertools.count()


def run(*words: Any, text: Any = "", **options: Any) -> str:
    """Run a command, with this text as its input, and return its output."""
    flags = [
        f"--{name.replace('_', '-')}" + ("" if one is True else f"={one}") for name, one in options.items()
    ]
    done = subprocess.run([PROGRAM, *map(str, words), *flags], input=text, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{words}: {done.stderr or done.stdout}")
    return str(done.stdout)


def _words(argument: Any) -> list[str]:
    return [f"{key}={one}" for key, one in argument.items()] if isinstance(argument, Mapping) else [argument]


def _experiment(name: str, experiment: inputs.Experiment, rules: str, is_large: bool) -> None:
    options = {"seed": SEED, **(experiment.large if is_large else experiment.small)}
    options |= {} if name == "variants" else {"rules": rules}
    options |= {"save": f"{next(_numbers)}.npz"} if name == "train" else {}
    run(name, *(word for argument in experiment.arguments for word in _words(argument)), **options)


def replay(rules: str, games: str, changes: Mapping[str, Any]) -> str:
    settings = [f"--set={word}" for word in _words(changes)]
    return run("replay", "club", "club", *settings, game=games, rules=rules, seed=SEED, json=True)


def actions(rules: str, _: contextlib.ExitStack) -> Iterator[Action]:
    experiments = iter(inputs.experiments(rules).items())
    for name, experiment in itertools.islice(experiments, 1):
        yield Action(f"`{name}`", functools.partial(_experiment, name, experiment, rules))
    yield Action(
        "`advise`",
        lambda large: run("advise", rules=rules, **inputs.POSITION, **{"rollouts": 5000} if large else {}),
    )
    for name, experiment in experiments:
        yield Action(f"`{name}`", functools.partial(_experiment, name, experiment, rules))
    yield Action("`replay`", lambda large: replay(rules, "0-99" if large else "4", {}))
    inputs.write_files(rules, functools.partial(replay, rules))
    yield Action(
        "`review`", lambda large: run("review", inputs.LONG_GAME if large else inputs.SHORT_GAME, seat=0)
    )
    yield Action("`verify`", lambda large: run("verify", inputs.MANY_GAMES if large else inputs.SHORT_GAME))
    yield Action("`check`", lambda _: run("check", rules=rules, **inputs.TURN), has_large=False)
    yield Action("`score`", lambda _: run("score", rules=rules, **inputs.SCORE), has_large=False)
    position = json.dumps(inputs.POSITION) + "\n"
    yield Action("`move`", lambda large: run("move", rules=rules, text=position * (1000 if large else 1)))
    yield Action(
        "`run`", lambda large: run("run", inputs.STUDY, games=50_000 if large else 200, out=next(_numbers))
    )
    run("run", inputs.STUDY, games=200, out="saved")
    yield Action("`report`", lambda _: run("report", "saved"), has_large=False)
    yield Action("`bench`", lambda large: run("bench", "club", rules=rules, games=50_000 if large else 200))
    yield Action("`rules show`", lambda _: run("rules", "show", rules), has_large=False)
    yield Action("`strategies`", lambda _: run("strategies"), has_large=False)
    yield Action(
        "`strategies check`",
        lambda large: run("strategies", "check", "club", **{} if large else {"games": 2}),
    )
