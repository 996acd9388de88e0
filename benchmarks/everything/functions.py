"""The actions of Python."""

import contextlib
import functools
import itertools
import json
import warnings
from collections.abc import Iterator
from typing import Any

import simcore
from benchmarks.everything import inputs
from benchmarks.everything.inputs import SEED, Action

_numbers = itertools.count()


def _experiment(name: str, experiment: inputs.Experiment, rules: str, is_large: bool) -> None:
    options = {"seed": SEED, **(experiment.large if is_large else experiment.small)}
    options |= {} if name == "variants" else {"rules": rules}
    options |= {"save": f"{next(_numbers)}.npz"} if name == "train" else {}
    getattr(simcore, name)(*experiment.arguments, **options)


def _replay(rules: str, games: str, changes: dict[str, Any]) -> str:
    records = simcore.replay("club", "club", games, rules=rules, set=changes, seed=SEED)
    return "".join(json.dumps(record) + "\n" for record in records)


def _answer(name: str, case: dict[str, Any], is_large: bool) -> None:
    for _ in range(1000 if is_large else 1):
        getattr(simcore, name)(case)


def _step_batch(rules: str, is_large: bool) -> None:
    environment = simcore.BatchEnv(4096 if is_large else 1, rules)
    mask = environment.reset().action_mask
    for _ in range(200):
        mask = environment.step(mask.argmax(axis=1)).action_mask


def _step_petting_zoo(rules: str, is_large: bool) -> None:
    environment = simcore.pettingzoo_env(rules=rules)
    for _ in range(50 if is_large else 1):
        environment.reset()
        for _ in environment.agent_iter(2000):
            observation, _, has_ended, _, _ = environment.last()
            environment.step(None if has_ended else observation["action_mask"].argmax())


def actions(rules: str, stack: contextlib.ExitStack) -> Iterator[Action]:
    stack.enter_context(warnings.catch_warnings(action="ignore"))
    position = {**inputs.POSITION, "rules": rules}
    experiments = [
        Action(f"`simcore.{name}`", functools.partial(_experiment, name, experiment, rules))
        for name, experiment in inputs.experiments(rules).items()
    ]
    yield experiments[0]
    yield Action("`simcore.advise`", lambda large: simcore.advise(position, rollouts=5000 if large else None))
    yield from experiments[1:]
    yield Action("`simcore.replay`", lambda large: _replay(rules, "0-99" if large else "4", {}))
    inputs.write_files(rules, functools.partial(_replay, rules))
    yield Action(
        "`simcore.review`",
        lambda large: simcore.review(inputs.LONG_GAME if large else inputs.SHORT_GAME, seat=0),
    )
    yield Action(
        "`simcore.verify`",
        lambda large: list(simcore.verify(inputs.MANY_GAMES if large else inputs.SHORT_GAME)),
    )
    for name, case in (("check", inputs.TURN), ("score", inputs.SCORE), ("move", inputs.POSITION)):
        yield Action(f"`simcore.{name}`", functools.partial(_answer, name, {**case, "rules": rules}))
    yield Action(
        "`simcore.run_study`", lambda large: simcore.run_study(inputs.STUDY, games=50_000 if large else 200)
    )
    simcore.run_study(inputs.STUDY, games=200, out="saved")
    yield Action("`simcore.load_run`", lambda _: simcore.load_run("saved").result, has_large=False)
    yield Action("`simcore.BatchEnv`", functools.partial(_step_batch, rules))
    yield Action("`simcore.pettingzoo_env`", functools.partial(_step_petting_zoo, rules))
