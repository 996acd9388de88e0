"""How long an experiment plays: a fixed number of games, or until it knows enough."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from simcore.errors import BadInput
from simcore.jit import is_compiling
from simcore.progress import one_stage
from simcore.rules.loading import Rules
from simcore.running.matchup import Matchup, read_rotations
from simcore.running.sums import Sums
from simcore.running.threads import Played, play
from simcore.stats.intervals import FIXED, Confidence, Estimate
from simcore.stats.verdicts import verdict
from simcore.words import fraction_of

MAX_MATCHUPS = 10_000
CEILING = 10_000_000
GAMES_UNCOMPILED = 20
# A table's default: about this many games in all, within these bounds for each matchup.
_TABLE_GAMES, _FEWEST, _MOST = 1_000_000, 1000, 100_000
# The first look needs enough rotations for their variance to be trusted.
_FIRST_LOOK, _GROWTH = 500, 1.2
_TIGHTEST_UNTIL_DECIDED = 20_000


class Standing(NamedTuple):
    """What an experiment knows so far: the rates that a precision applies to, and the edges to decide."""

    rates: Sequence[Estimate]
    edges: Sequence[Estimate]


@dataclass(frozen=True)
class Length:
    rotations: int
    """For each matchup: the number to play, or the ceiling."""
    precision: float | None = None
    until_decided: bool = False

    @property
    def stops_early(self) -> bool:
        return self.precision is not None or self.until_decided

    @property
    def confidence(self) -> Confidence:
        if not self.stops_early:
            return FIXED
        # A rotation's spread is about a third, and the sequence about three standard errors wide.
        return Confidence(tightest_at=self.precision**-2 if self.precision else _TIGHTEST_UNTIL_DECIDED)

    def looks(self) -> Iterator[int]:
        """Fixed counts of rotations, so that a run stops at the same game on any number of cores."""
        look = _FIRST_LOOK
        while self.stops_early and look < self.rotations:
            yield look
            look = int(look * _GROWTH)
        yield self.rotations

    def is_met(self, standing: Standing) -> bool:
        precise = all(max(r.high - r.value, r.value - r.low) <= (self.precision or 1) for r in standing.rates)
        return precise and not (self.until_decided and "undecided" in map(verdict, standing.edges))

    def play(
        self,
        matchups: Sequence[Matchup],
        jobs: int,
        standing: Callable[[list[Sums]], Standing],
        keep_games: bool = False,
    ) -> Played:
        whole, done = Played([Sums() for _ in matchups], games=[[] for _ in matchups]), 0
        label = "Playing, at the most" if self.stops_early else "Playing"
        with one_stage(label, self.rotations * sum(matchup.sides for matchup in matchups)):
            for look in self.looks():
                part, done = play(matchups, range(done, look), jobs, keep_games), look
                whole.seconds += part.seconds
                for index in range(len(matchups)):
                    whole.sums[index] += part.sums[index]
                    whole.games[index] += part.games[index]
                if look < self.rotations and self.is_met(standing(whole.sums)):
                    break
        return whole

    def options(self, sides: int) -> list[str]:
        """The command-line options that ask for this length."""
        words = ["--games", str(self.rotations * sides), *["--until-decided"] * self.until_decided]
        return words + (["--precision", f"{100 * self.precision:g}"] if self.precision else [])


def read_length(
    games: Any, precision: Any, until_decided: bool, rules: Rules, usual: int, matchups: int = 1
) -> Length:
    wanted = None if precision is None else fraction_of(precision, "--precision")
    if games is None:
        games = max(CEILING // matchups, usual) if wanted or until_decided else usual
        games = games if is_compiling() else GAMES_UNCOMPILED
    return Length(read_rotations(games, rules), wanted, bool(until_decided))


def table_length(games: Any, precision: Any, until_decided: bool, rules: Rules, matchups: int) -> Length:
    """For an experiment of many matchups, which is refused at once if they are too many."""
    if matchups > MAX_MATCHUPS:
        raise BadInput(
            f"That is {matchups:,} matchups, and the limit is {MAX_MATCHUPS:,}. Try fewer at a time."
        )
    usual = min(max(_TABLE_GAMES // matchups // 1000 * 1000, _FEWEST), _MOST)
    return read_length(games, precision, until_decided, rules, usual, matchups)
