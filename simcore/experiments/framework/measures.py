"""Estimate win rates and margins, and the differences between them, from the sums of matchups.

Every estimate is for the matchup's first strategy. Its unit is the rotation: one game for each side that the first
strategy can hold, all on the same decks.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from simcore.execution.sums import COLUMNS, SIDE_FIELDS, WHOLE_WIN, Sums
from simcore.experiments.framework.estimated_sums import EstimatedSums
from simcore.experiments.framework.result import PlainTable
from simcore.stats.intervals import (
    FIXED,
    Confidence,
    Estimate,
    Floats,
    clipped,
    ratio,
    share,
    share_variance,
)

# One unusual rotation can move a win rate this far from its mean.
_UNUSUAL_WIN_RATE = 0.5
_SMALLEST_UNUSUAL_MARGIN = 5


class WinShares(NamedTuple):
    """Observations from 0 to 1 of how much was won: their number, their sum and the sum of their squares."""

    observations: int
    total: float
    squares: float

    @staticmethod
    def of(observations: int, wins: int, squares: int, games_each: int) -> "WinShares":
        """Convert sums that count a won game as WHOLE_WIN. Each observation is of `games_each` games."""
        all_won = WHOLE_WIN * games_each
        return WinShares(observations, wins / all_won, squares / all_won**2)


def as_table(estimates: Mapping[str, Estimate], index: str) -> PlainTable:
    """Return a table with a row for each estimate. `index` is the title of the column of their names."""
    return PlainTable({name: estimate._asdict() for name, estimate in estimates.items()}, index)


def sides_of(sums: Sums) -> int:
    """Return the number of sides at the table, which is the number of games in a rotation."""
    return sums.total("games") // sums.total("rotations")


def typical_deal_score(sums: Sums) -> float:
    """Return the root mean square of a side's points in a deal. Unlike the mean, it is never near zero by chance."""
    return math.sqrt(sums.all_sides("squared_points").sum() / sums.total("deals") / sides_of(sums))


def _by_rotation(sums: Sums) -> WinShares:
    return WinShares.of(
        sums.total("rotations"), sums.total("win"), sums.total("rotation_win_squared"), sides_of(sums)
    )


def win_rate(sums: Sums, confidence: Confidence = FIXED) -> Estimate:
    """Return the share of the games won. A drawn game is shared among the sides that tie."""
    if isinstance(sums, EstimatedSums):
        return mean_win_rate([sums], confidence)
    return share(*_by_rotation(sums), confidence)


def edge(sums: Sums, par: Sums | None = None, confidence: Confidence = FIXED) -> Estimate:
    """Return the win rate less par. Par is an even share of the games, or else what was won in `par`."""
    if par is None:
        even_share = 1 / sides_of(sums)
        return Estimate(*(part - even_share for part in win_rate(sums, confidence)))
    return gain([sums], [par], confidence)


def _mean_wins(results: Sequence[Sums]) -> Floats:
    """Return the games won in each bucket, as a mean over several matchups."""
    return np.asarray(np.sum([sums["win"] for sums in results], axis=0) / WHOLE_WIN / len(results))


def mean_win_rate(results: Sequence[Sums], confidence: Confidence = FIXED) -> Estimate:
    """Return the mean win rate of several matchups on the same decks."""
    first = results[0]
    if len(results) == 1 and not isinstance(first, EstimatedSums):
        return win_rate(first, confidence)
    rate, low, high = _per_game(_mean_wins(results), first, _mean_errors(results), confidence)
    return clipped(Estimate(min(max(rate, 0.0), 1.0), low, high), 0.0, 1.0)


def gain(results: Sequence[Sums], others: Sequence[Sums], confidence: Confidence = FIXED) -> Estimate:
    """Return the mean win rate of some matchups less that of others, all on the same decks."""
    more_wins, errors = _mean_wins(results) - _mean_wins(others), _mean_errors(results) - _mean_errors(others)
    return clipped(_per_game(more_wins, results[0], errors, confidence), -1.0, 1.0)


def _mean_errors(results: Sequence[Sums]) -> Floats:
    """Return `EstimatedSums.errors`, as a mean over several matchups. Whole games have none."""
    return np.asarray(sum(sums.errors for sums in results if isinstance(sums, EstimatedSums)) / len(results))


def _per_game(wins: Floats, sums: Sums, errors: Floats, confidence: Confidence) -> Estimate:
    error_variance = float(np.sum(errors**2))
    return ratio(wins, sums["games"], sums["rotations"], _UNUSUAL_WIN_RATE, confidence, error_variance)


def margin(sums: Sums, confidence: Confidence = FIXED) -> Estimate:
    """Return the final total less the mean of the other sides' totals."""
    other_sides = sides_of(sums) - 1
    mean_size = sums.total("margin_size") / other_sides / sums.total("games")
    # A few close games must not make the margin look certain, so the size of a deal's score counts too.
    unusual = max(mean_size, typical_deal_score(sums), _SMALLEST_UNUSUAL_MARGIN)
    return ratio(sums["margin"] / other_sides, sums["games"], sums["rotations"], unusual, confidence)


def pairing_gain(sums: Sums) -> float:
    """Return how many games on separate decks would tell as much as one of these games on shared decks."""
    by_game = WinShares.of(sums.total("games"), sums.total("win"), sums.total("win_squared"), 1)
    return share_variance(*by_game) / sides_of(sums) / share_variance(*_by_rotation(sums))


def is_same_play(sums: Sums, par: Sums | None = None) -> bool:
    """Return whether both strategies played the very same games.

    From a level start, the first strategy then did on each side just what the second did there, so every count
    agrees in every bucket. From an uneven start, its games are those that give `par`.
    """
    if par is not None:
        return sums.has_same_games(par)
    names = [name for name in SIDE_FIELDS if f"first_{name}" not in sums.missing]
    first = sums.buckets[:, [COLUMNS.index(f"first_{name}") for name in names]]
    second = sums.buckets[:, [COLUMNS.index(f"second_{name}") for name in names]]
    return bool((first * (sides_of(sums) - 1) == second).all())


def start_decides(results: Sequence[Sums], start_scores: Sequence[int]) -> bool:
    """Return whether the start was uneven and the first side then won all of these games, or none."""
    rates = {win_rate(sums).value for sums in results}
    return min(start_scores) != max(start_scores) and rates in ({0.0}, {1.0})
