"""Who plays whom, under what rules, from what scores and on which decks."""

import functools
import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from simcore.checksums import digest
from simcore.engine import BEHAVIOUR_VERSION
from simcore.plugins.strategy import Strategy, Team
from simcore.rules.identity import identifying_options
from simcore.rules.loading import Rules
from simcore.shell import shell_command

MAX_GAMES = 10**12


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


def command_line(
    start: Sequence[str], rules: Rules, start_scores: Sequence[int], seed: int, *more: str
) -> str:
    words = ["canasta-sim", *start, *["--rules", rules.name] * (start[0] != "variants")]
    words += (word for setting in rules.settings for word in ("--set", setting))
    if any(start_scores):
        words.append(f"--start-scores={':'.join(map(str, start_scores))}")
    return shell_command([*words, "--seed", str(seed), *more])


def derived_seed(seed: int, purpose: str) -> int:
    """A seed whose decks are unrelated to those of `seed`, and to those for any other purpose."""
    return int.from_bytes(hashlib.sha256(f"{seed} {purpose}".encode()).digest()[:6])
