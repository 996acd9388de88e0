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
from simcore.messages.errors import BadInput
from simcore.messages.fields import named
from simcore.plugins.strategy import Strategy, Team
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

    @property
    def calls_plain_python(self) -> bool:
        """Whether any of the strategies leaves decisions to a function that is not compiled."""
        return any(member.plugin.plain_function for member in self.members)

    @property
    def plays_in_lockstep(self) -> bool:
        """Whether it is quickest to play many of its games side by side."""
        return any(member.chooses_for_many_games for member in self.members)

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
        # Only options away from their defaults count, so that a new option leaves saved games as they are.
        options = self.rules.options.model_dump(mode="json", exclude_defaults=True)
        return digest([BEHAVIOUR_VERSION, options, seats, self.seed, self.start_scores])[:20]

    @property
    def speed_class(self) -> Hashable:
        """A value shared by matchups of the same rules and plug-ins, which play about equally fast."""
        code = [(*member.plugin.hooks.values(), bool(member.plugin.lines)) for member in self.members]
        plain = [id(member.plugin.plain_function) for member in self.members]
        return (self.rules.label, *code, *plain)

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
        return replace(self, first=self.first.fixed_for(self.rules), second=self.second.fixed_for(self.rules))

    def replay_command(self, game: int) -> str:
        """Return the command line that shows one of its games."""
        words = ["canasta-sim", "replay", self.first.label, self.second.label, "--rules", self.rules.name]
        for setting in self.rules.settings:
            words += ["--set", setting]
        if any(self.start_scores):
            words.append(f"--start-scores={_scores_text(self.start_scores)}")
        return shell_command([*words, "--seed", str(self.seed), "--game", str(game)])


@dataclass(frozen=True)
class Terms:
    """All that decides a matchup's games, apart from who plays them."""

    rules: Rules
    seed: int = 0
    start_scores: tuple[int, ...] | None = None
    """One total for each side; or two, of which the second serves for all sides but the first."""

    def matchup(self, first: Team | Strategy, second: Team | Strategy) -> Matchup:
        """Return the matchup of two teams on these terms. A lone strategy fills every seat of its side."""
        first, second = (one if isinstance(one, Team) else Team.of(one) for one in (first, second))
        return Matchup(self.rules, first, second, self.seed, self.score_of_each_side)

    @property
    def score_of_each_side(self) -> tuple[int, ...]:
        sides = self.rules.options.sides
        totals = (0, 0) if self.start_scores is None else self.start_scores
        if len(totals) not in (2, sides):
            example = _scores_text([0] * (sides - 1) + [3000])
            raise BadInput(
                f"{named('start_scores')} needs a total for each of {sides} sides, like {example}, "
                f"not '{_scores_text(totals)}'."
            )
        return totals + totals[-1:] * (sides - len(totals))


def rotations_for(games: int, rules: Rules) -> int:
    """Return the fewest whole rotations that hold this many games."""
    sides = rules.options.sides
    return (games + sides - 1) // sides


def _scores_text(scores: Sequence[int]) -> str:
    return ":".join(map(str, scores))


def derived_seed(seed: int, purpose: str) -> int:
    """Return a 48-bit seed whose decks are unrelated to those of `seed`, and to those for other purposes."""
    return int.from_bytes(hashlib.sha256(f"{seed} {purpose}".encode()).digest()[:6])
