"""`Matchup`: who plays whom, under what rules, from what scores and on which decks.

A matchup stands for an endless series of numbered games, each of which always comes out the same. The first
team moves on one side with each game, so that in one rotation it has held every side on the same decks.
"""

import functools
import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from simcore.engine import BEHAVIOUR_VERSION
from simcore.plugins.strategy import Strategy, Team
from simcore.rules.identity import identifying_options
from simcore.rules.loading import Rules
from simcore.system.checksums import digest
from simcore.system.shell import shell_command

MAX_GAMES = 10**12


@dataclass(frozen=True)
class Matchup:
    """Two teams and the terms of their games. `first` holds one side, and `second` holds all the others."""

    rules: Rules
    first: Team
    second: Team
    seed: int
    start_scores: tuple[int, ...]
    """Each side's score when a game starts, beginning with the first team's."""

    def __post_init__(self) -> None:
        self.lineup()  # This refuses a team that has more members than its side has seats.

    @property
    def sides(self) -> int:
        """The number of sides, which is also the number of games in a rotation."""
        return self.rules.options.sides

    @property
    def members(self) -> tuple[Strategy, ...]:
        """The strategies of both teams."""
        return (*self.first.members, *self.second.members)

    @property
    def reads_history(self) -> bool:
        """Whether any of the strategies reads the history of the deal."""
        return any(member.plugin.reads_history for member in self.members)

    def lineup(self, game: int = 0) -> list[Strategy]:
        """Return the strategy in each seat, for the game of this number."""
        first = self.first.seats(self.rules)
        second = self.second.seats(self.rules)
        side_of_first = game % self.sides
        strategies = []
        for seat in range(self.rules.options.players):
            member, side = divmod(seat, self.sides)
            strategies.append(first[member] if side == side_of_first else second[member])
        return strategies

    @functools.cached_property
    def key(self) -> str:
        """The name under which saved runs keep these games.

        Two matchups have the same key only if they play the same games, whatever their strategies are called.
        """
        seats = [strategy.identity(self.rules) for strategy in self.lineup()]
        options = identifying_options(self.rules.options)
        return digest([BEHAVIOUR_VERSION, options, seats, self.seed, self.start_scores])[:20]

    @property
    def speed_class(self) -> Hashable:
        """A value shared by matchups of the same rules and plug-ins, which play about equally fast."""
        plugins = [member.plugin for member in self.members]
        return (self.rules.label, *plugins)

    @property
    def labels(self) -> dict[str, Any]:
        """The columns that describe this matchup in a table or a saved run."""
        return {
            "first": self.first.label,
            "second": self.second.label,
            "rules": self.rules.label,
            "start_scores": _scores_text(self.start_scores),
            "seed": self.seed,
        }

    def self_contained(self) -> "Matchup":
        """Return a copy that can be played without reading any file, as on another machine.

        Its strategies carry the parameter values and the nets that they would look up for these rules.
        """

        def fixed(team: Team) -> Team:
            return Team(tuple(member.fixed_for(self.rules) for member in team.members))

        return replace(self, first=fixed(self.first), second=fixed(self.second))

    def command(self, name: str, *more: str) -> str:
        """Return the command line that runs `name` on this matchup, with `more` words at its end."""
        start = [name, self.first.label, self.second.label]
        return command_line(start, self.rules, self.start_scores, self.seed, *more)


def command_line(
    start: Sequence[str], rules: Rules, start_scores: Sequence[int], seed: int, *more: str
) -> str:
    """Return a command line for the user to copy. `start` is the command's name and its arguments."""
    words = ["canasta-sim", *start]
    if start[0] != "variants":  # That command takes its rules as arguments.
        words += ["--rules", rules.name]
    for setting in rules.settings:
        words += ["--set", setting]
    if any(start_scores):
        words.append(f"--start-scores={_scores_text(start_scores)}")
    return shell_command([*words, "--seed", str(seed), *more])


def _scores_text(scores: Sequence[int]) -> str:
    return ":".join(map(str, scores))


def derived_seed(seed: int, purpose: str) -> int:
    """Return a 48-bit seed whose decks are unrelated to those of `seed`, and to those for other purposes."""
    return int.from_bytes(hashlib.sha256(f"{seed} {purpose}".encode()).digest()[:6])
