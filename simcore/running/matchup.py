"""Who plays whom, under what rules, from what scores and on which decks."""

import functools
import hashlib
import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from simcore.engine import BEHAVIOUR_VERSION
from simcore.engine.batch import Batch, play_batch
from simcore.engine.table_rules import table_rules
from simcore.errors import BadInput
from simcore.jit import compiled, is_compiling
from simcore.plugins.learning import Tables
from simcore.plugins.seating import Seated
from simcore.plugins.strategy import Strategy, Team, load_team
from simcore.rules.identity import identifying_options
from simcore.rules.loading import Rules, load_rules
from simcore.rules.options import MAX_TOTAL
from simcore.running.tally import add_up
from simcore.sealed import digest
from simcore.shell import shell_command
from simcore.words import items, number_within, quote

MAX_GAMES = 10**12
MAX_SEED = 2**63 - 1
MAX_JOBS = 1024


@dataclass(frozen=True)
class Matchup:
    """`first` holds one side and `second` all the others."""

    rules: Rules
    first: Team
    second: Team
    seed: int
    start_scores: tuple[int, ...]
    """One a side, the first team's first."""

    def __post_init__(self) -> None:
        self.lineup()

    @property
    def sides(self) -> int:
        return self.rules.options.sides

    def lineup(self, game: int = 0) -> list[Strategy]:
        """The strategy in each seat of this game."""
        first, second = self.first.seats(self.rules), self.second.seats(self.rules)
        return [
            (first if seat % self.sides == game % self.sides else second)[seat // self.sides]
            for seat in range(self.rules.options.players)
        ]

    @functools.cached_property
    def key(self) -> str:
        """The same for two matchups only if they play the same games, whatever their strategies are called."""
        seats = [strategy.identity(self.rules) for strategy in self.lineup()]
        options = identifying_options(self.rules.options)
        return digest([BEHAVIOUR_VERSION, options, seats, self.seed, self.start_scores])[:20]

    @property
    def kind(self) -> Hashable:
        """Matchups of one kind play at about the same speed."""
        return self.rules.label, *(member.plugin for member in (*self.first.members, *self.second.members))

    @property
    def labels(self) -> dict[str, Any]:
        names = {"first": self.first.label, "second": self.second.label, "rules": self.rules.label}
        return {**names, "start_scores": ":".join(map(str, self.start_scores)), "seed": self.seed}

    def pinned(self) -> "Matchup":
        """With the values and nets that these rules choose written in, so that no file need be read."""
        first, second = (
            Team(tuple(one.as_under(self.rules) for one in team.members))
            for team in (self.first, self.second)
        )
        return replace(self, first=first, second=second)

    def command(self, name: str, *more: str) -> str:
        """The command line that runs `name` on this matchup."""
        return command_line(
            [name, self.first.label, self.second.label], self.rules, self.start_scores, self.seed, *more
        )


def compile_all(matchups: Iterable[Matchup]) -> None:
    """Compile now, so that a strategy that cannot be is refused before any play."""
    if is_compiling():
        for matchup in matchups:
            for strategy in (*matchup.first.members, *matchup.second.members):
                strategy.plugin.compile()
        compiled(play_batch)
        compiled(add_up)


def command_line(
    start: Sequence[str], rules: Rules, start_scores: Sequence[int], seed: int, *more: str
) -> str:
    words = ["canasta-sim", *start, *["--rules", rules.name] * (start[0] != "variants")]
    words += (word for setting in rules.settings for word in ("--set", setting))
    if any(start_scores):
        words.append(f"--start-scores={':'.join(map(str, start_scores))}")
    return shell_command([*words, "--seed", str(seed), *more])


class Venue:
    """A matchup laid out for the engine. Each thread needs its own."""

    def __init__(self, matchup: Matchup, shared: Tables | None = None) -> None:
        self.matchup = matchup
        self.seated = [Seated(strategy, matchup.rules, shared) for strategy in matchup.lineup()]
        self.batch = Batch(
            seed=matchup.seed, lineup=[seat.player for seat in self.seated], start_scores=matchup.start_scores
        )
        self.game = self.batch.game
        self.game.table.rules = table_rules(matchup.rules.options)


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


def derived_seed(seed: int, purpose: str) -> int:
    """A seed whose decks are unrelated to those of `seed`, and to those for any other purpose."""
    return int.from_bytes(hashlib.sha256(f"{seed} {purpose}".encode()).digest()[:6])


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
        words = items(scores) if scores.lstrip().startswith("[") else scores.split(":")
    totals = [number_within(word, -MAX_TOTAL, MAX_TOTAL, "--start-scores") for word in words]
    if len(totals) not in (2, sides):
        example = ":".join(["0"] * (sides - 1) + ["3000"])
        raise BadInput(
            f"--start-scores needs a total for each of {sides} sides, like {example}, not {quote(scores)}."
        )
    return tuple(totals + totals[-1:] * (sides - len(totals)))
