"""Measure versions of a playbook against the playbook itself, deal by deal.

The end of a deal is worth the chance of winning the game from there, by a curve that is fitted to the playbook's own
games. That is close enough to choose among small edits. What a report states is measured by whole games.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from simcore.execution.matchup import Matchup
from simcore.observers.deal_by_deal import GOES_ON, DealEnds, deal_ends
from simcore.plugins.strategy import Strategy
from simcore.rules.options import Options

_NEWTON_STEPS = 8


class WinCurve(NamedTuple):
    """The chance of winning a game that goes on, as a logistic function of the lead and the deals that are left."""

    options: Options
    pace: float
    """About how much the leading total grows in a deal."""
    weights: NDArray[np.float64]
    win_rate: float
    """The share of its games that was won."""

    def features(self, ends: DealEnds) -> NDArray[np.float64]:
        options = self.options
        to_target = (
            0.5 + np.maximum(options.target - np.maximum(ends.total, ends.best_other_total), 0) / self.pace
        )
        deals_left = options.deals - ends.deals_over if options.deals else to_target
        luck = np.sqrt(np.clip(np.minimum(deals_left, options.max_deals - ends.deals_over), 0.5, None))
        leads = [
            (ends.total - other) / self.pace / luck
            for other in (ends.best_other_total, ends.mean_other_total)
        ]
        return np.stack([*leads, luck, np.ones_like(luck)], axis=-1)

    def values(self, ends: DealEnds) -> NDArray[np.float64]:
        return np.where(ends.result == GOES_ON, expit(self.features(ends) @ self.weights), ends.result)


def win_curve(matchup: Matchup, games: range) -> WinCurve:
    """Return the curve that fits these games of a matchup."""
    ends = DealEnds(*(column[:, 0] for column in deal_ends(matchup, [], games)))
    is_last = ends.result != GOES_ON
    pace = np.mean(np.abs(np.maximum(ends.total, ends.best_other_total)[is_last]) / ends.deals_over[is_last])
    curve = WinCurve(
        matchup.rules.options, max(float(pace), 1.0), np.zeros(4), float(ends.result[is_last].mean())
    )
    results = ends.result[is_last][np.cumsum(is_last) - is_last][~is_last]
    features, weights = curve.features(ends)[~is_last], curve.weights
    for _ in range(
        _NEWTON_STEPS
    ):  # A weight of 0 is the prior, which keeps the fit sound however few the games.
        chances = expit(features @ weights)
        curvature = (features.T * (chances * (1 - chances))) @ features + np.eye(len(weights))
        weights = weights + np.linalg.solve(curvature, features.T @ (results - chances) - weights)
    return curve._replace(weights=weights.round(6))


def gains_by_deals(
    versions: Sequence[Strategy], curve: WinCurve, matchup: Matchup, games: range
) -> list[list[float]]:
    """Return the games that each version gains in all, and then the sums of the squares of its deals' gains."""
    values = curve.values(deal_ends(matchup, versions, games))
    gains = values[:, 1:] - values[:, :1]
    return [gains.sum(axis=0).round(6).tolist(), (gains**2).sum(axis=0).round(6).tolist()]
