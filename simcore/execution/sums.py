"""`Sums`: all that is kept of a matchup's games, as integer sums.

Integers add up exactly, so neither the order of the work nor its division into chunks can change a result.
Each game gives one number for each of `COLUMNS`. Those are summed in `BUCKETS` buckets, by the number of the
rotation. The buckets are independent samples, and two matchups on the same seed have the same decks in the
same bucket, so the buckets give the error of any measure, and of a difference between matchups.
"""

import hashlib
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from simcore.engine.state import GameResult, SideResult
from simcore.jit import Block

Ints = NDArray[np.int64]

# The number of buckets is a prime, so that no bucket keeps getting the same first seat.
BUCKETS = 251
# A win counts this much, which divides evenly among any number of tied sides up to six.
WHOLE_WIN = 60
# The histogram of final margins has this many bins on each side of zero.
MARGIN_BINS = 100
# A game's `excess_squares` can come near 2**63, so its bits from this one up are summed in another column.
HIGH_BITS_FROM = 31


class Outcome(Block):
    """Who won a game and by how much, as worked out from its `GameResult`."""

    games: int
    win: int  # The first team's share of WHOLE_WIN.
    win_squared: int
    margin: int  # The first team's total less the others' mean, times the number of other sides.
    margin_size: int  # The same without its sign.
    drawn: int
    lead: int  # The winner's total less the best of the others, and at least 0.
    big_win: int  # 1 if the lead is at least half of the winner's total.
    win_from_behind: int  # 1 if the winner once trailed by at least a fifth of its final total.
    starter_win: int  # The share of WHOLE_WIN that went to the side that played first.
    excess_squares_high: int


SIDE_FIELDS = tuple(SideResult.layout)
GAME_FIELDS = tuple(name for name in GameResult.layout if name != "sides")
COLUMNS = (
    *Outcome.layout,
    *GAME_FIELDS,
    *(f"first_{name}" for name in SIDE_FIELDS),  # The first team's side.
    *(f"second_{name}" for name in SIDE_FIELDS),  # All the other sides, added together.
    # The last two are counted once a rotation, not once a game.
    "rotations",
    "rotation_win_squared",
)
WIN_RATE_COLUMNS = ("games", "win", "rotations")
_SIGNATURE_COLUMNS = ("games", "win", "deals", "turns", "first_total", "second_total", "first_cards_taken")

# The numbers of rotations at which the win rate so far can be recovered: ten to each power of ten, to 10**12.
CHECKPOINTS = np.array(sorted({round(10 ** (step / 10)) for step in range(121)}), np.int64)


class Stage(Block):
    """The sums over the rotations from one checkpoint to the next."""

    rotations: int
    win: int
    rotation_win_squared: int


def _indices(columns: tuple[str, ...]) -> list[int]:
    return [COLUMNS.index(column) for column in columns]


@dataclass
class Sums:
    """The sums over some games of one matchup. Adding two gives the sums over the games of both."""

    buckets: Ints = field(default_factory=lambda: np.zeros((BUCKETS, len(COLUMNS)), np.int64))
    """The sums, indexed by the rotation's number modulo BUCKETS and then by column."""
    margins: Ints = field(default_factory=lambda: np.zeros(2 * MARGIN_BINS, np.int64))
    """The games counted by final margin, in bins of `margin_step` around zero. The end bins are open."""
    stages: Ints = field(default_factory=lambda: np.zeros((len(CHECKPOINTS), Stage.word_count), np.int64))
    """A `Stage` for each checkpoint."""
    missing: frozenset[str] = frozenset()
    """The columns that some of these games were saved without."""
    is_brief: bool = False

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(
            self.buckets + other.buckets,
            self.margins + other.margins,
            self.stages + other.stages,
            self.missing | other.missing,
            self.is_brief or other.is_brief,
        )

    def __getitem__(self, column: str) -> NDArray[np.float64]:
        """Return a column by bucket. A missing column is all NaN, so that whatever uses it is NaN too."""
        if column in self.missing:
            return np.full(BUCKETS, np.nan)
        if self.is_brief and column not in WIN_RATE_COLUMNS:
            raise KeyError(f"{column} is not kept by bucket. Play these games with detailed=True.")
        return self.buckets[:, COLUMNS.index(column)].astype(np.float64)

    def total(self, column: str) -> int:
        """Return the exact sum of a column that is not missing."""
        if column in self.missing:
            raise KeyError(f"these games were saved without the column {column}")
        # Python's ints cannot overflow, as numpy's could.
        return sum(self.buckets[:, COLUMNS.index(column)].tolist())

    def has_same_games(self, other: "Sums") -> bool:
        """Return whether two matchups on the same decks agree in every count that both have."""
        shared = [index for index, name in enumerate(COLUMNS) if name not in self.missing | other.missing]
        return bool((self.buckets[:, shared] == other.buckets[:, shared]).all())

    def all_sides(self, name: str) -> NDArray[np.float64]:
        """Return one of SIDE_FIELDS by bucket, added up over all sides."""
        return self[f"first_{name}"] + self[f"second_{name}"]

    def brief(self) -> "Sums":
        """Return a copy that is mostly zeros, and so is small to store, but still gives a win rate.

        WIN_RATE_COLUMNS stay by bucket. Every other column keeps only its total, in the first bucket. The
        margins and the stages are dropped.
        """
        brief = Sums(missing=self.missing, is_brief=True)
        brief.buckets[0] = self.buckets.sum(axis=0)
        kept = _indices(WIN_RATE_COLUMNS)
        brief.buckets[:, kept] = self.buckets[:, kept]
        return brief

    @property
    def signature(self) -> str:
        """A short digest that changes if any game is played differently."""
        chosen = self.buckets[:, _indices(_SIGNATURE_COLUMNS)]
        return hashlib.sha256(chosen.astype("<i8").tobytes(order="C")).hexdigest()[:16]


def margin_step(target: int) -> int:
    """Return the width of a bin of final margins: 250 points for each 5000 of the target, or part of 5000."""
    parts = (target + 4999) // 5000
    return 250 * max(parts, 1)
