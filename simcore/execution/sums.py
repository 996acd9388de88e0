"""Games as integer sums. They add up exactly, so no order or division of the work can change them."""

import hashlib
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from simcore.engine.state import GameResult, SideResult

Ints = NDArray[np.int64]

# A prime, so that no bucket keeps getting the same first seat.
BUCKETS = 251
# One win, in units that divide among any number of tied sides.
WHOLE_WIN = 60
MARGIN_BINS = 100

SIDE_FIELDS = tuple(SideResult.layout)
_GAME_FIELDS = tuple(name for name in GameResult.layout if name != "sides")
COLUMNS = (
    *("games", "win", "win_squared", "margin", "margin_size", "drawn"),
    *("lead", "big_win", "win_from_behind", "starter_win", "excess_squares_high"),
    *_GAME_FIELDS,
    *(f"{role}_{name}" for role in ("first", "second") for name in SIDE_FIELDS),
    *("rotations", "rotation_win_squared"),
)
"""`first` is the first team's side and `second` all the others; `margin` is times the number of those."""

# The counts of rotations at which the estimate's progress is kept: ten to each power of ten.
CHECKPOINTS = np.unique(np.round(10 ** (np.arange(121) / 10)).astype(np.int64))
# A game's `excess_squares` can come near 2**63, so its bits from this one up are summed in a column of their own.
HIGH_BITS_FROM = 31
WIN_RATE_COLUMNS = ("games", "win", "rotations")
_BY_BUCKET = [COLUMNS.index(column) for column in WIN_RATE_COLUMNS]
_SIGNED = ("games", "win", "deals", "turns", "first_total", "second_total", "first_cards_taken")


@dataclass
class Sums:
    buckets: Ints = field(default_factory=lambda: np.zeros((BUCKETS, len(COLUMNS)), np.int64))
    """By rotation number modulo BUCKETS, and column."""
    margins: Ints = field(default_factory=lambda: np.zeros(2 * MARGIN_BINS, np.int64))
    """Games by final margin, in bins of `margin_step` around zero; the end bins are open."""
    stages: Ints = field(default_factory=lambda: np.zeros((len(CHECKPOINTS), 3), np.int64))
    """Rotations, wins and their squares, from each checkpoint to the next."""

    missing: frozenset[str] = frozenset()
    """The columns that some of these games lack, because an earlier version saved them."""

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(
            self.buckets + other.buckets,
            self.margins + other.margins,
            self.stages + other.stages,
            self.missing | other.missing,
        )

    def __getitem__(self, column: str) -> NDArray[np.float64]:
        """Return a column by bucket. A missing column is all NaN, so that whatever uses it is NaN too."""
        if column in self.missing:
            return np.full(BUCKETS, np.nan)
        return self.buckets[:, COLUMNS.index(column)].astype(np.float64)

    def total(self, column: str) -> int:
        """Return the exact sum of a column that every version has saved."""
        if column in self.missing:
            raise KeyError(f"these games were saved without the column {column}")
        return sum(self.buckets[:, COLUMNS.index(column)].tolist())

    def has_same_games(self, other: "Sums") -> bool:
        """Return whether two matchups on the same decks agree in every count that both have."""
        shared = [place for place, name in enumerate(COLUMNS) if name not in self.missing | other.missing]
        return bool((self.buckets[:, shared] == other.buckets[:, shared]).all())

    def both(self, name: str) -> NDArray[np.float64]:
        """A side's field, for all sides together."""
        return self[f"first_{name}"] + self[f"second_{name}"]

    def brief(self) -> "Sums":
        """All that a win rate needs by bucket, and of the other columns only the totals, in the first bucket."""
        brief = Sums(missing=self.missing)
        brief.buckets[0] = self.buckets.sum(axis=0)
        brief.buckets[:, _BY_BUCKET] = self.buckets[:, _BY_BUCKET]
        return brief

    @property
    def signature(self) -> str:
        """Changes if any game is played differently."""
        chosen = self.buckets[:, [COLUMNS.index(column) for column in _SIGNED]]
        return hashlib.sha256(chosen.astype("<i8").tobytes(order="C")).hexdigest()[:16]


def margin_step(target: int) -> int:
    return max(250, -(-target // 5000) * 250)
