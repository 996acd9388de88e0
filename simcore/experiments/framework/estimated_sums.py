"""`EstimatedSums`: the wins that a matchup would have had, as the replays of another matchup's deals show them."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from simcore.execution.sums import BUCKETS, COLUMNS, WHOLE_WIN, Ints, Sums
from simcore.stats.intervals import Floats
from simcore.system.checksums import digest

# A version is tried on one deal at a time, but would really play them all. Its deals then act on each other, by about
# this share of what a game of very many deals would show.
_INTERPLAY = 0.65
# These allow for the method's errors, in the order of `with_gains`. `python -m benchmarks.by_deals` tests them.
_ALLOWANCES = np.array([0.015, 0.2, 0.5, 0.3, 0.15, 0.002])
# Each of those grows with this power of the gain.
_POWERS = np.array([1, 2, 2, 1, 0, 0])
# A gain may change the log of the odds of winning by this much. That is 10 points in an even match, and less in others.
_LARGEST_GAIN = 0.4
# Whole games have about 1.6 times the noise. They are the better measure once the errors make up that difference.
_MOST_ERROR_FOR_NOISE = 1.25
_SUREST_RATE = 0.999


@dataclass
class EstimatedSums(Sums):
    """Sums that serve only for win rates, and whose wins are not whole games."""

    won: Floats = field(default_factory=lambda: np.zeros(BUCKETS))
    """The games won in each bucket."""
    errors: Floats = field(default_factory=lambda: np.zeros_like(_ALLOWANCES))
    """How far the method may be off in each of several ways. Two like versions are off alike, so these have signs."""
    gain: float = 0.0
    """In win rate, over the reference."""
    noise: float = 0.0
    """The standard error of that gain."""
    changed_share: float = 0.0
    """The share of the reference's deals that it plays otherwise."""
    first_changed_game: int | None = None

    @staticmethod
    def of_reference(won: Floats, rotations: Ints, sides: int, capped: int) -> "EstimatedSums":
        sums = EstimatedSums(is_brief=True, won=won)
        sums.buckets[:, COLUMNS.index("rotations")] = rotations
        sums.buckets[:, COLUMNS.index("games")] = rotations * sides
        sums.buckets[0, COLUMNS.index("capped")] = capped
        return sums

    def at_rate_of(self, longer: Sums) -> "EstimatedSums":
        """Return the reference's sums with the win rate, and the lesser luck, of a longer run of it."""
        rate, scale = longer["win"].sum() / longer["games"].sum(), self["games"].sum() / longer["games"].sum()
        luck = longer["win"] - rate * longer["games"]
        return replace(self, won=(rate * self["games"] + scale * luck) / WHOLE_WIN)

    def with_gains(self, gains: Floats, more_luck: float) -> "EstimatedSums":
        """Return the sums of a version that gains this much in each bucket, over the reference of these sums.

        `more_luck` is the share by which wilder or fewer deals would raise the luck in its games. That dilutes a gain.
        """
        games, rate = self["games"], min(max(self.win_rate, 1 - _SUREST_RATE), _SUREST_RATE)
        gain = float(gains.sum() / games.sum())
        noise = float(np.linalg.norm(gains - gain * games) / games.sum())
        # A gain moves the later deals to where the chance of winning has another slope.
        log_odds = math.log(rate / (1 - rate)) + gain / (rate * (1 - rate))
        bend, dilution = (1 + math.tanh(log_odds / 2)) / 2 - rate - gain, gain * more_luck
        interplay, spread = _INTERPLAY * (bend - dilution), noise * math.sqrt(games.sum())
        sources = [gain, gain * abs(gain), bend, dilution, more_luck**2, spread]
        return replace(
            self,
            won=self.won + gains + interplay * games,
            errors=_ALLOWANCES * sources,
            gain=gain + interplay,
            noise=noise,
        )

    @property
    def win_rate(self) -> float:
        return float(self.won.sum() / self["games"].sum())

    def stays_sound(self, share_played: float) -> bool:
        """Return whether replays will still be a better measure than whole games, once the whole run is played.

        Early in a run a gain may look large by luck, so only the part of it that is sure counts.
        """
        sure_gain = max(abs(self.gain) - 2 * self.noise * math.sqrt(1 - share_played), 0)
        errors = self.errors * (sure_gain / abs(self.gain) if sure_gain else 0.0) ** _POWERS
        rate = min(max(self.win_rate - self.gain, 0), 1)
        is_small = sure_gain <= _LARGEST_GAIN * rate * (1 - rate)
        final_noise = self.noise * math.sqrt(share_played)
        return is_small and math.hypot(*errors) <= _MOST_ERROR_FOR_NOISE * final_noise

    def __getitem__(self, column: str) -> Floats:
        return self.won * WHOLE_WIN if column == "win" else super().__getitem__(column)

    def has_same_games(self, other: Sums) -> bool:
        return self.signature == other.signature

    @property
    def signature(self) -> str:
        return digest([self.won.tolist(), self.changed_share])
