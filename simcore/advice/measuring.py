"""Measure plays against each other by rollouts to the end of the deal.

Rollout number n has the same cards for every play, so two plays are always compared on the deals that they share.
These deals are not those of the search that proposed the plays.
"""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from simcore.advice.rollout_pool import RolloutPool
from simcore.equity.deal_model import GROUPS
from simcore.equity.model import Equity, sampling_variance
from simcore.equity.self_play import NO_SIDE
from simcore.equity.simulation import win_shares
from simcore.notation.plays import Play
from simcore.search.full_rollouts import COLUMNS
from simcore.stats.intervals import FIXED, Confidence, Estimate, Floats, mean

# How far one unusual rollout could lie from the mean. It keeps a sample that is all alike from looking exact.
_CHANCE_FLOOR = 0.25
_POINTS_FLOOR = 50.0
_TOTALS = COLUMNS.index("totals")


class MeasuredPlay:
    """One play, with the results of its rollouts so far. Each array has one entry per rollout."""

    def __init__(self, move: Play) -> None:
        self.move = move
        self.rows: Any = None
        """The raw results, as `RolloutPool.play` returns them."""
        self.chances: Floats = np.zeros((0, 1 + GROUPS))
        """The chance of winning the game once the deal has been scored, with the columns of `Equity.chances`."""
        self.points: Floats = np.zeros(0)
        """The side's points for the deal, minus the average of the other sides' points."""

    @property
    def chance(self) -> Floats:
        return self.chances[:, 0]

    @property
    def rollouts(self) -> int:
        return len(self.chance)

    @property
    def turns_to_win(self) -> float:
        """The mean length of its rollouts if every one of them won the game, and otherwise infinity."""
        return float(self.column("turns").mean()) if self.column("wins_game").all() else math.inf

    def column(self, name: str) -> Floats:
        """Return one field of `RolloutResult` for every rollout."""
        return np.asarray(self.rows[:, COLUMNS.index(name)], float)


class Measurement:
    """The plays of one position that have been rolled out."""

    def __init__(
        self, pool: RolloutPool, equity: Equity, side: int | None = None, next_first_side: int | None = None
    ) -> None:
        """The figures are for `side`, or else for the side in turn. Who starts the next deal may be unknown."""
        self._pool = pool
        self._equity = equity
        self._next_first_side = next_first_side
        self._plays: dict[Play, MeasuredPlay] = {}
        table = pool.position.game.table
        self._deal_number = table.deal_number
        self._side = table.side if side is None else side
        self._totals_before = [side.total for side in table.sides]

    @property
    def plays(self) -> list[MeasuredPlay]:
        return list(self._plays.values())

    def play_up_to(self, moves: Iterable[Play], rollouts: int) -> list[MeasuredPlay]:
        """Play more rollouts until each of these moves has had this many, and return the moves as plays."""
        return self.play_each_up_to([(move, rollouts) for move in moves])

    def play_each_up_to(self, wanted: Iterable[tuple[Play, int]]) -> list[MeasuredPlay]:
        """Do as `play_up_to` does, with a number of rollouts for each move. They are all played side by side."""
        plays = []
        goals: dict[MeasuredPlay, int] = {}
        for move, rollouts in wanted:
            play = self._plays.setdefault(move, MeasuredPlay(move))
            plays.append(play)
            if rollouts > goals.get(play, play.rollouts):
                goals[play] = rollouts
        work = [(play.move, range(play.rollouts, goal)) for play, goal in goals.items()]
        for play, rows in zip(goals, self._pool.play(work), strict=True):
            play.rows = rows if play.rows is None else np.concatenate([play.rows, rows])
            play.chances = np.concatenate([play.chances, self._win_chances(rows, play.rollouts)])
            play.points = np.concatenate([play.points, self._deal_margins(rows)])
        return plays

    def ranking(self) -> list[MeasuredPlay]:
        """Return all the plays by how they do against the best of those that have had the most rollouts.

        Of plays that won every rollout, the quickest comes first, because a longer one could still go wrong.
        """
        best = max(self.plays, key=lambda play: (play.rollouts, play.chance.mean(), play.points.mean()))

        def shortfall(play: MeasuredPlay) -> tuple[float, float, float, int]:
            chance, points = paired_gaps(best.chance, play.chance), paired_gaps(best.points, play.points)
            return chance.mean(), play.turns_to_win, points.mean(), -play.rollouts

        return sorted(self.plays, key=shortfall)

    def _win_chances(self, rows: Any, first_number: int) -> Floats:
        """Return the chance of winning after each of these rollouts, which are numbered from `first_number`."""
        totals, side = rows[:, _TOTALS:].astype(np.int64), self._side
        outright = rows[:, COLUMNS.index("outright_winner")]
        results = np.where(outright == NO_SIDE, win_shares(totals)[:, side], outright == side)
        chances = np.repeat(results[:, None], 1 + GROUPS, axis=1)
        (going_on,) = np.nonzero(rows[:, COLUMNS.index("is_over")] == 0)
        chances[going_on] = self._equity.chances(
            totals[going_on], self._deal_number, side, self._next_first_side, first_number + going_on
        )
        return chances

    def _deal_margins(self, rows: Any) -> Floats:
        """Return, for each rollout, the side's points for the deal minus the other sides' average."""
        totals = rows[:, _TOTALS:]
        sides = totals.shape[1]
        points = totals - self._totals_before[:sides]
        own = points[:, self._side]
        others = (points.sum(axis=1) - own) / (sides - 1)
        return np.asarray(own - others)


def paired_gaps(first: Floats, second: Floats) -> Floats:
    """Return the first play's figure less the second's, on each deal that both have played."""
    shared = min(len(first), len(second))
    return first[:shared] - second[:shared]


def win_rate(play: MeasuredPlay, reference: MeasuredPlay) -> Estimate:
    """Estimate a play's chance of winning. `reference` is a play that has had at least as many rollouts."""
    terms = _terms(play.chances, reference.chances)
    return Estimate(*np.clip(_mean_of_chances(terms, FIXED), 0, 1).tolist())


def margin(play: MeasuredPlay, reference: MeasuredPlay) -> Estimate:
    """Estimate a play's lead in points in this deal, in the same way as `win_rate`."""
    return mean(_terms(play.points[:, None], reference.points[:, None])[:, 0], _POINTS_FLOOR)


def lead(first: MeasuredPlay, second: MeasuredPlay, confidence: Confidence = FIXED) -> Estimate:
    """Estimate how much more often the first play wins than the second. It is the gap between their `win_rate`s."""
    reference = max(first, second, key=lambda play: play.rollouts).chances
    return _mean_of_chances(_terms(first.chances, reference) - _terms(second.chances, reference), confidence)


def lead_in_points(first: MeasuredPlay, second: MeasuredPlay, confidence: Confidence = FIXED) -> Estimate:
    """Estimate how much better the first play does in the score of this deal, on the deals that both have played."""
    return mean(paired_gaps(first.points, second.points), _POINTS_FLOOR, confidence)


def _mean_of_chances(terms: Floats, confidence: Confidence) -> Estimate:
    return mean(terms[:, 0], _CHANCE_FLOOR, confidence, sampling_variance(terms[:, 1:].mean(axis=0)))


def _terms(own: Floats, reference: Floats) -> Floats:
    """Return a row for each of the reference's deals. Their mean estimates that of `own`, and their spread its error.

    A play with few rollouts may have met better or worse cards than the reference did in all of its own. So the
    reference serves as a control variate: the part of the play's figure that follows the reference's is taken from
    all the deals, and only the rest from the few.
    """
    few, many = len(own), len(reference)
    if few == many:
        return own
    shared = reference[:few, 0] - reference[:few, 0].mean()
    slope = float(np.clip(shared @ own[:, 0] / max(shared @ shared, 1e-12), 0, 1))
    rest = own - slope * reference[:few]
    terms = slope * reference + rest.mean(axis=0)
    terms[:few] += (rest - rest.mean(axis=0)) * many / few
    return np.asarray(terms)
