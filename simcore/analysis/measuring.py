"""Measure plays against each other by rollouts to the end of the deal.

Rollout number n has the same cards for every play, so two plays are always compared on the deals that they share.
These deals are not those of the search that proposed the plays.
"""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from simcore.analysis.candidates import play_key
from simcore.analysis.rollout_pool import COLUMNS, RolloutPool
from simcore.analysis.win_chance import GROUPS, WinChance
from simcore.engine.state import Move
from simcore.stats.intervals import FIXED, Confidence, Estimate, Floats, mean

# How far one unusual rollout could lie from the mean. It keeps a sample that is all alike from looking exact.
_CHANCE_FLOOR = 0.25
_POINTS_FLOOR = 50.0
_TOTALS = COLUMNS.index("totals")


class MeasuredPlay:
    """One play, with the results of its rollouts so far. Each array has one entry per rollout."""

    def __init__(self, move: Move) -> None:
        self.move = move
        self.rows: Any = None
        """The raw results, as `RolloutPool.play` returns them."""
        self.chance: Floats = np.zeros(0)
        """The chance of winning the game once the deal has been scored."""
        self.points: Floats = np.zeros(0)
        """The side's points for the deal, minus the average of the other sides' points."""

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

    def __init__(self, pool: RolloutPool, model: WinChance) -> None:
        self._pool = pool
        self._model = model
        self._plays: dict[tuple[object, ...], MeasuredPlay] = {}
        table = pool.position.game.table
        self._deal_number = table.deal_number
        self._side = table.side
        self._totals_before = [side.total for side in table.sides]

    @property
    def plays(self) -> list[MeasuredPlay]:
        return list(self._plays.values())

    def play_up_to(self, moves: Iterable[Move], rollouts: int) -> list[MeasuredPlay]:
        """Play more rollouts until each of these moves has had this many, and return the moves as plays."""
        return self.play_each_up_to([(move, rollouts) for move in moves])

    def play_each_up_to(self, wanted: Iterable[tuple[Move, int]]) -> list[MeasuredPlay]:
        """Do as `play_up_to` does, with a number of rollouts for each move. They are all played side by side."""
        plays = []
        goals: dict[MeasuredPlay, int] = {}
        for move, rollouts in wanted:
            play = self._plays.setdefault(play_key(move), MeasuredPlay(move))
            plays.append(play)
            if rollouts > goals.get(play, play.rollouts):
                goals[play] = rollouts
        work = [(play.move, range(play.rollouts, goal)) for play, goal in goals.items()]
        for play, rows in zip(goals, self._pool.play(work), strict=True):
            play.rows = rows if play.rows is None else np.concatenate([play.rows, rows])
            play.chance = np.concatenate([play.chance, self._win_chances(rows, fits=1)[:, 0]])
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

    def lead(self, first: MeasuredPlay, second: MeasuredPlay, confidence: Confidence = FIXED) -> Estimate:
        """Estimate how much more often the first play wins the game than the second."""
        shared = min(first.rollouts, second.rollouts)
        by_fit = self._jackknife_chances(first, shared) - self._jackknife_chances(second, shared)
        gaps = paired_gaps(first.chance, second.chance)
        return mean(gaps, _CHANCE_FLOOR, confidence, _jackknife_variance(by_fit))

    def win_rate(self, play: MeasuredPlay, best: MeasuredPlay) -> Estimate:
        """Estimate a play's chance of winning, as that of `best` less the lead of `best` on their shared deals."""
        model_variance = _jackknife_variance(self._jackknife_chances(play, play.rollouts))
        estimate = _mean_via_best(play.chance, best.chance, _CHANCE_FLOOR, model_variance)
        return Estimate(*np.clip(estimate, 0, 1).tolist())

    def margin(self, play: MeasuredPlay, best: MeasuredPlay) -> Estimate:
        """Estimate a play's lead in points in this deal, in the same way as `win_rate`."""
        return _mean_via_best(play.points, best.points, _POINTS_FLOOR)

    def _win_chances(self, rows: Any, fits: int) -> Floats:
        """Return the chance of winning after each rollout, by each of the model's first `fits` fits."""
        is_over = rows[:, COLUMNS.index("is_over")] > 0
        return self._model.chance_of_winning(rows[:, _TOTALS:], self._deal_number, self._side, is_over, fits)

    def _jackknife_chances(self, play: MeasuredPlay, rollouts: int) -> Floats:
        """Return a play's mean chance over its first rollouts, by each fit that leaves out one group."""
        by_fit = self._win_chances(play.rows[:rollouts], fits=1 + GROUPS)
        return np.asarray(by_fit[:, 1:].mean(axis=0))  # Column 0 is the fit to all the games.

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


def _jackknife_variance(by_fit: Floats) -> float:
    return (GROUPS - 1) * float(np.var(by_fit))


def _mean_via_best(own: Floats, best: Floats, floor: float, model_variance: float = 0.0) -> Estimate:
    """Estimate a mean as that of `best` over all its deals, plus the mean lead on the shared deals."""
    # Scaling the leads up makes that sum the plain mean of one term per deal, which gives its variance too.
    terms = np.array(best)
    terms[: len(own)] += paired_gaps(own, best) * len(best) / len(own)
    return mean(terms, floor, FIXED, model_variance)
