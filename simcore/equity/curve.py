"""The chance of winning between deals in one matchup, as a logistic curve over a few features of the totals.

The equity table is for equal players, and takes seconds to make. A curve suits any two players and any number of sides,
and a thousand games are enough to fit it.
"""

from typing import NamedTuple

import numpy as np

from simcore.engine.game import next_first_seat, share_of_game
from simcore.engine.state import Game, Phase
from simcore.engine.table_rules import opening_minimum
from simcore.hands.model import exponential
from simcore.jit import Block, Row, outline, row
from simcore.stats.intervals import Floats

FEATURES = 8
_NEWTON_STEPS = 10
# A fit may differ in its last digits from one processor to the next, so it is rounded.
_DIGITS = 4
_LARGE_MINIMUM = 100


class Curve(Block):
    pace: float
    """About how much the leading total grows in a deal."""
    weights: Row[float] = row(FEATURES)


class Standing(Block):
    """Where one side stands after a deal."""

    chance: float
    features: Row[float] = row(FEATURES)
    """These are all 0 if the game is over."""


@outline
def appraise(standing: Standing, curve: Curve, game: Game, side: int) -> None:
    """Fill in the standing of a side, in a game whose deal has been scored. This is compiled."""
    features = standing.features
    if game.phase == Phase.GAME_OVER:
        standing.chance = share_of_game(game, side)
        for index in range(FEATURES):
            features[index] = 0.0
        return

    rules, sides, deals_over = game.table.rules, game.table.sides, game.result.deals
    total, best_other, others = sides[side].total, sides[(side + 1) % rules.sides].total, 0
    for step in range(1, rules.sides):
        best_other = max(best_other, sides[(side + step) % rules.sides].total)
        others += sides[(side + step) % rules.sides].total
    to_target = 0.5 + max(rules.target - max(total, best_other), 0) / curve.pace
    deals_left = float(rules.deals - deals_over) if rules.deals else to_target
    # The luck that is still to come grows with the root of the deals that are left.
    luck = max(min(deals_left, float(rules.max_deals - deals_over)), 0.5) ** 0.5
    lead = (total - best_other) / curve.pace / luck
    handicap = opening_minimum(rules, total, deals_over + 1) - opening_minimum(
        rules, best_other, deals_over + 1
    )

    features[0], features[1], features[2] = 1.0, luck, lead
    features[3], features[4] = lead / luck, lead * min(abs(lead), 3.0)
    features[5] = (best_other - others / (rules.sides - 1)) / curve.pace / luck
    features[6] = handicap / _LARGE_MINIMUM / luck
    features[7] = (next_first_seat(game) % rules.sides == side) / luck
    log_odds = 0.0
    for index in range(FEATURES):
        log_odds += curve.weights[index] * features[index]
    odds = exponential(log_odds)
    standing.chance = odds / (1 + odds)


class FittedCurve(NamedTuple):
    """A curve as plain data."""

    pace: float
    weights: list[float]
    inverse_information: list[list[float]]
    """This turns the residuals of an average game into the change of the weights that would fit them."""
    win_rate: float
    turns_a_game: float


def fitted_weights(features: Floats, results: Floats, games: float) -> tuple[list[float], list[list[float]]]:
    """Return the weights that predict the results of some games from their standings, and the inverse information."""
    weights = np.zeros(FEATURES)
    for _ in range(_NEWTON_STEPS):
        chances = (1 + np.tanh(features @ weights / 2)) / 2
        # A weight of 0 is the prior, which keeps the fit sound however few the games.
        information = (features.T * (chances * (1 - chances))) @ features + np.eye(FEATURES)
        weights += np.linalg.solve(information, features.T @ (results - chances) - weights)
    return weights.round(_DIGITS).tolist(), (games * np.linalg.inv(information)).round(_DIGITS).tolist()
