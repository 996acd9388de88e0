"""Measure what the cards did in a game.

The chance of winning is followed with every hand face up, and with the reviewer playing on in every seat. While the
players do as the reviewer would, it can change only through the cards that are dealt and drawn. Wherever a play
differs, the chance is measured both ways: the reviewer's play ends one stretch of pure luck, and the real play starts
the next. The luck is the sum over those stretches, and it averages zero however well or badly anyone plays.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from simcore.advice.measuring import Measurement
from simcore.advice.rollout_pool import RolloutPool, Workbench
from simcore.equity.model import Equity
from simcore.execution.matchup import Matchup, derived_seed
from simcore.execution.mode import default_size
from simcore.notation.logs import TurnLog
from simcore.notation.position.position import Position
from simcore.notation.position.recorded import pauses_of_turn
from simcore.stats.intervals import FIXED, Estimate
from simcore.system.waiting import wait_for

_ROLLOUTS = 256


class Departure(NamedTuple):
    """A play that differs from the reviewer's, with one side's chance of winning after each, given the true hands."""

    as_reviewer: float
    as_played: float
    variance: float
    """That of the difference between the two."""


def departures_in(
    turn: TurnLog, side: int, matchup: Matchup, workbench: Workbench, equity: Equity
) -> list[Departure]:
    """Return the plays of one turn that differ from the reviewer's, measured for this side."""
    found = []
    for game, drawn, move in pauses_of_turn(turn):
        seed = derived_seed(matchup.seed, f"luck {turn.deal} {turn.number} {drawn}")
        pool = RolloutPool(Position(matchup.rules, game, drawn, pile=""), workbench, seed)
        moves = wait_for(pool.search(1, deals=0)).strategys_move, pool.position.play(move)
        if moves[0] != moves[1]:
            next_first_side = (game.result.first_seat + turn.deal) % matchup.sides
            measurement = Measurement(pool, equity, side, next_first_side)
            own, played = measurement.play_up_to(moves, default_size("rollouts", _ROLLOUTS))
            variance = float(np.var(own.chance - played.chance, ddof=1)) / own.rollouts
            found.append(Departure(float(own.chance.mean()), float(played.chance.mean()), variance))
    return found


def luck_of_cards(start: float, departures: Iterable[Departure], result: float) -> Estimate:
    """Return what the cards added to a side's chance of winning, from the start of the game to its result."""
    luck, variance, chance = 0.0, 0.0, start
    for departure in departures:
        luck += departure.as_reviewer - chance
        chance = departure.as_played
        variance += departure.variance
    return FIXED.around(luck + result - chance, variance, _ROLLOUTS, _ROLLOUTS)
