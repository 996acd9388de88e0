"""Games as integer sums. They add up exactly, so no order or division of the work can change them."""

import hashlib
import zlib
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
    *("lead", "blowout", "comeback", "starter_win"),
    *_GAME_FIELDS,
    *(f"{role}_{name}" for role in ("first", "second") for name in SIDE_FIELDS),
    *("rotations", "rotation_win_squared"),
)
"""`first` is the first team's side and `second` all the others; `margin` is times the number of those."""

# The counts of rotations at which the estimate's progress is kept: ten to each power of ten.
CHECKPOINTS = np.unique(np.round(10 ** (np.arange(121) / 10)).astype(np.int64))
_BY_BUCKET = [COLUMNS.index(column) for column in ("games", "win", "rotations")]
_SIGNED = ("games", "win", "deals", "turns", "first_total", "second_total", "first_cards_taken")


@dataclass
class Sums:
    buckets: Ints = field(default_factory=lambda: np.zeros((BUCKETS, len(COLUMNS)), np.int64))
    """By rotation number modulo BUCKETS, and column."""
    margins: Ints = field(default_factory=lambda: np.zeros(2 * MARGIN_BINS, np.int64))
    """Games by final margin, in bins of `margin_step` around zero; the end bins are open."""
    stages: Ints = field(default_factory=lambda: np.zeros((len(CHECKPOINTS), 3), np.int64))
    """Rotations, wins and their squares, from each checkpoint to the next."""

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(self.buckets + other.buckets, self.margins + other.margins, self.stages + other.stages)

    def __getitem__(self, column: str) -> NDArray[np.float64]:
        """A column by bucket."""
        return self.buckets[:, COLUMNS.index(column)].astype(np.float64)

    def total(self, column: str) -> int:
        return sum(self.buckets[:, COLUMNS.index(column)].tolist())

    def both(self, name: str) -> NDArray[np.float64]:
        """A side's field, for all sides together."""
        return self[f"first_{name}"] + self[f"second_{name}"]

    def brief(self) -> "Sums":
        """All that a win rate needs by bucket, and of the other columns only the totals, in the first bucket."""
        brief = Sums()
        brief.buckets[0] = self.buckets.sum(axis=0)
        brief.buckets[:, _BY_BUCKET] = self.buckets[:, _BY_BUCKET]
        return brief

    def pack(self, detailed: bool) -> bytes:
        """Little-endian 64-bit numbers, column by column and compressed."""
        full = (self.buckets.T, self.margins, self.stages)
        parts = full if detailed else (self.buckets[0], self.buckets[:, _BY_BUCKET].T)
        return zlib.compress(b"".join(part.astype("<i8").tobytes() for part in parts), 1 if detailed else 6)

    @staticmethod
    def unpack(data: bytes) -> "Sums":
        sums, width = Sums(), len(COLUMNS)
        numbers = np.frombuffer(zlib.decompressobj().decompress(data, 1 << 20), "<i8")
        if len(numbers) < sums.buckets.size:
            sums.buckets[0] = numbers[:width]
            sums.buckets[:, _BY_BUCKET] = numbers[width:].reshape(-1, BUCKETS).T
        else:
            buckets, margins, stages = np.split(numbers, np.cumsum([sums.buckets.size, sums.margins.size]))
            sums += Sums(buckets.reshape(width, BUCKETS).T, margins, stages.reshape(-1, 3))
        return sums

    @property
    def signature(self) -> str:
        """Changes if any game is played differently."""
        chosen = self.buckets[:, [COLUMNS.index(column) for column in _SIGNED]]
        return hashlib.sha256(chosen.astype("<i8").tobytes(order="C")).hexdigest()[:16]


def margin_step(target: int) -> int:
    return max(250, -(-target // 5000) * 250)
