"""The options that decide an experiment's games, as the user gave them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from simcore.errors import BadInput
from simcore.execution.matchup import MAX_GAMES, Matchup
from simcore.parsing import list_items, number_within
from simcore.plugins.strategy import Team, load_team
from simcore.rules.loading import Rules, load_rules
from simcore.rules.options import MAX_TOTAL
from simcore.text import quote

MAX_SEED = 2**63 - 1
MAX_JOBS = 1024


@dataclass(frozen=True)
class ExperimentOptions:
    rules: Any = "classic"
    set: Mapping[str, Any] | None = None
    games: Any = None
    precision: Any = None
    until_decided: bool = False
    seed: Any = 0
    start_scores: Any = None

    def read_rules(self) -> Rules:
        return load_rules(self.rules, self.set)

    def matchup(self, rules: Rules, first: Team, second: Team) -> Matchup:
        return Matchup(
            rules, first, second, read_seed(self.seed), read_start_scores(self.start_scores, rules)
        )


def read_matchup(
    first: "str | os.PathLike[str]",
    second: "str | os.PathLike[str]",
    rules: "str | os.PathLike[str] | Rules",
    set: Mapping[str, Any] | None,
    seed: Any,
    start_scores: str | Sequence[int] | None,
) -> Matchup:
    """A matchup from what the user gave."""
    loaded = load_rules(rules, set)
    scores = read_start_scores(start_scores, loaded)
    return Matchup(loaded, load_team(first), load_team(second), read_seed(seed), scores)


def read_seed(seed: Any) -> int:
    return number_within(seed, 0, MAX_SEED, "--seed")


def read_rotations(games: Any, rules: Rules) -> int:
    """The whole rotations that hold this many games."""
    return -(-number_within(games, 1, MAX_GAMES, "--games") // rules.options.sides)


def read_jobs(jobs: Any) -> int:
    if jobs is not None:
        return number_within(jobs, 1, MAX_JOBS, "--jobs")
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def read_start_scores(scores: str | Sequence[int] | None, rules: Rules) -> tuple[int, ...]:
    """One total a side; of two totals, the second serves for all the other sides."""
    sides = rules.options.sides
    if scores is None:
        return (0,) * sides
    words: Sequence[Any] = scores
    if isinstance(scores, str):
        words = list_items(scores) if scores.lstrip().startswith("[") else scores.split(":")
    totals = [number_within(word, -MAX_TOTAL, MAX_TOTAL, "--start-scores") for word in words]
    if len(totals) not in (2, sides):
        example = ":".join(["0"] * (sides - 1) + ["3000"])
        raise BadInput(
            f"--start-scores needs a total for each of {sides} sides, like {example}, not {quote(scores)}."
        )
    return tuple(totals + totals[-1:] * (sides - len(totals)))
