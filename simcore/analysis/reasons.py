"""Say why one play is better than another, from what was measured in their rollouts.

A cause is something that happens more after one play than after the other. It is given as the reason only if that
difference is beyond doubt, works in the better play's favour, and accounts for a good part of its lead.
"""

from typing import NamedTuple

import numpy as np

from simcore.analysis.measuring import MeasuredPlay, paired_gaps
from simcore.stats.intervals import FIXED, mean

_GOOD, _BAD = 1, -1
_RATE, _COUNT, _POINTS = "rate", "count", "points"
# A smaller difference than this would not show in the figures as they are printed.
_SMALLEST_DIFFERENCE = {_RATE: 0.02, _COUNT: 0.03, _POINTS: 5.0}
# The first cause that accounts for the larger of these shares of the lead is chosen, and else the one that
# accounts for most, if that is at least the smaller.
_MAIN_SHARE, _LEAST_SHARE = 0.5, 0.15


class _Cause(NamedTuple):
    column: str
    """The field of `RolloutResult` that measures it."""
    sign: int
    """Whether more of it is good or bad for the side."""
    unit: str
    clause: str
    """What happens, with `{}` for the figure."""


# The nearer a cause is to the play itself, the earlier it stands.
_CAUSES = (
    _Cause("fined_for_sevens", _BAD, _RATE, "your side is fined for holding three sevens {}"),
    _Cause("fined_for_aces", _BAD, _RATE, "your side is fined for holding three aces {}"),
    _Cause("fined_for_meld", _BAD, _RATE, "your side is fined for an unfinished meld {}"),
    _Cause("next_takes_pile", _BAD, _RATE, "the next player takes the pile {}"),
    _Cause("loses_game", _BAD, _RATE, "you lose the game in this deal {}"),
    _Cause("wins_game", _GOOD, _RATE, "you win the game in this deal {}"),
    _Cause("they_take_first", _BAD, _RATE, "the next pile goes to your opponents {}"),
    _Cause("we_take_first", _GOOD, _RATE, "the next pile goes to your side {}"),
    _Cause("canastas", _GOOD, _COUNT, "your side makes {} canastas on average"),
    _Cause("their_canastas", _BAD, _COUNT, "your opponents make {} canastas on average"),
    _Cause("natural_canastas", _GOOD, _COUNT, "your side makes {} natural canastas on average"),
    _Cause("goes_out", _GOOD, _RATE, "your side goes out {}"),
    _Cause("they_go_out", _BAD, _RATE, "your opponents go out {}"),
    _Cause("stranded_points", _BAD, _POINTS, "your side is caught with {} points in hand on average"),
    _Cause("their_stranded_points", _GOOD, _POINTS, "your opponents are caught with {} points on average"),
    _Cause("meld_points", _GOOD, _POINTS, "your side melds {} points of cards on average"),
)
# These say nothing about a play that goes out, since they then go without saying.
_TRIVIAL_AFTER_GOING_OUT = ("next_takes_pile", "they_take_first", "we_take_first", "goes_out", "they_go_out")
_CONFIDENCE = FIXED.shared_by(len(_CAUSES) + 1)


def reason(better: MeasuredPlay, worse: MeasuredPlay, doing_better: str, doing_worse: str) -> str:
    """Return one sentence on why the first play is better. The texts name the plays, as in "taking the pile"."""
    shared = min(better.rollouts, worse.rollouts)
    if cause := _main_cause(better, worse):
        first, second = (play.column(cause.column)[:shared].mean() for play in (better, worse))
        happens = cause.clause.format(_figure(first, cause.unit))
        other_figure = _figure(second, cause.unit).removesuffix(" in 100")
        return f"After {doing_better}, {happens}, against {other_figure} after {doing_worse}."
    points = mean(paired_gaps(better.points, worse.points), _SMALLEST_DIFFERENCE[_POINTS], _CONFIDENCE)
    if points.low > 0 and points.value >= 1:
        return (
            f"No one cause stands out, but {doing_better} leaves your side {points.value:,.0f} better off "
            "in the score of this deal on average."
        )
    return "No cause stands out in what follows from the two plays."


def _main_cause(better: MeasuredPlay, worse: MeasuredPlay) -> _Cause | None:
    one_goes_out = any(play.column("goes_out").all() for play in (better, worse))
    causes = [cause for cause in _CAUSES if not (one_goes_out and cause.column in _TRIVIAL_AFTER_GOING_OUT)]
    shares = {cause: _share_of_lead(cause, better, worse) for cause in causes}
    largest = max(shares, key=shares.__getitem__)
    fallback = largest if shares[largest] >= _LEAST_SHARE else None
    return next((cause for cause in causes if shares[cause] >= _MAIN_SHARE), fallback)


def _share_of_lead(cause: _Cause, better: MeasuredPlay, worse: MeasuredPlay) -> float:
    """Return how much of the better play's lead goes with this cause, or 0 if the cause may not be a real one.

    The worth of one unit of the cause is found by least squares, over the deals in which the plays differ in it.
    """
    gains = cause.sign * paired_gaps(better.column(cause.column), worse.column(cause.column))
    chance_gaps = paired_gaps(better.chance, worse.chance)
    smallest = _SMALLEST_DIFFERENCE[cause.unit]
    gain = mean(gains, 1.0, _CONFIDENCE)
    if gain.low <= 0 or gain.value < smallest or chance_gaps.mean() <= 0:
        return 0.0
    worth = float(np.mean(gains * chance_gaps) / np.mean(gains * gains))
    return worth * gain.value / float(chance_gaps.mean())


def _figure(value: float, unit: str) -> str:
    if unit == _RATE:
        times = round(100 * value)
        return f"{times} {'time' if times == 1 else 'times'} in 100"
    return f"{value:.2f}" if unit == _COUNT else f"{value:,.0f}"
