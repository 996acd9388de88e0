"""Say why one play is better than another, from what was measured in their rollouts.

A cause is an event that happens more after one play than after the other, or an item of the score. It is given as the
reason only if the difference is beyond doubt, works in the better play's favour, and accounts for a good part of its
lead. The items of the score add up to the lead in points, so the share of each is plain arithmetic.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from simcore.advice.measuring import MeasuredPlay, lead_in_points, paired_gaps
from simcore.search.full_rollouts import COLUMNS
from simcore.stats.intervals import FIXED, mean

_GOOD, _BAD = 1, -1
_RATE, _COUNT, _POINTS = "rate", "count", "points"
# A smaller difference than this would not show in the figures as they are printed.
_SMALLEST_DIFFERENCE = {_RATE: 0.02, _COUNT: 0.03, _POINTS: 5.0}
# A cause with the first of these shares of the lead is a main one. With less than the second it is not named at all.
_MAIN_SHARE, _LEAST_SHARE = 0.5, 0.15


class _Cause(NamedTuple):
    column: str
    """The field of `RolloutResult` that measures it."""
    sign: int
    """Whether more of it is good or bad for the side."""
    unit: str
    clause: str
    """What happens, with `{}` for the figure."""


def _item(column: str, sign: int, clause: str, *plainer: _Cause) -> tuple[_Cause, ...]:
    """Return an item of the score, followed by the causes that say the same more plainly."""
    return _Cause(column, sign, _POINTS, clause), *plainer


# The nearer an event is to the play itself, the earlier it stands.
_EVENTS = (
    _Cause("next_takes_pile", _BAD, _RATE, "the next player takes the pile {}"),
    _Cause("loses_game", _BAD, _RATE, "you lose the game in this deal {}"),
    _Cause("wins_game", _GOOD, _RATE, "you win the game in this deal {}"),
    _Cause("they_take_first", _BAD, _RATE, "the next pile goes to your opponents {}"),
    _Cause("we_take_first", _GOOD, _RATE, "the next pile goes to your side {}"),
)
# These items do not follow from who gets the pile, so when one of them is the main cause it comes before any event.
_DIRECT_ITEMS = (
    _item(
        "penalties",
        _BAD,
        "your side is fined {} points on average",
        _Cause("fined_for_sevens", _BAD, _RATE, "your side is fined for holding three sevens {}"),
        _Cause("fined_for_aces", _BAD, _RATE, "your side is fined for holding three aces {}"),
        _Cause("fined_for_wild_meld", _BAD, _RATE, "your side is fined for an unfinished meld of wilds {}"),
        _Cause("fined_for_meld", _BAD, _RATE, "your side is fined for an unfinished meld {}"),
    ),
    _item("their_penalties", _GOOD, "your opponents are fined {} points on average"),
    _item("three_points", _GOOD, "your side's threes score {} points on average"),
    _item("their_three_points", _BAD, "your opponents' threes score {} points on average"),
    _item("special_points", _GOOD, "your side scores {} points for a special hand on average"),
    _item("their_special_points", _BAD, "your opponents score {} points for a special hand on average"),
)
_OTHER_ITEMS = (
    _item(
        "canasta_points",
        _GOOD,
        "your side's canastas score {} points on average",
        _Cause("canastas", _GOOD, _COUNT, "your side makes {} canastas on average"),
        _Cause("natural_canastas", _GOOD, _COUNT, "your side makes {} natural canastas on average"),
    ),
    _item(
        "their_canasta_points",
        _BAD,
        "your opponents' canastas score {} points on average",
        _Cause("their_canastas", _BAD, _COUNT, "your opponents make {} canastas on average"),
    ),
    _item("going_out_points", _GOOD, "your side scores {} points for going out on average"),
    _item("their_going_out_points", _BAD, "your opponents score {} points for going out on average"),
    _item("stranded_points", _BAD, "your side is caught with {} points in hand on average"),
    _item("their_stranded_points", _GOOD, "your opponents are caught with {} points on average"),
    _item("meld_points", _GOOD, "your side's melded cards score {} points on average"),
    _item("their_meld_points", _BAD, "your opponents' melded cards score {} points on average"),
)
# These say nothing about a play that goes out, since they then go without saying.
_TRIVIAL_AFTER_GOING_OUT = ("next_takes_pile", "they_take_first", "we_take_first")
_CONFIDENCE = FIXED.shared_by(len(_EVENTS) + len(_DIRECT_ITEMS) + len(_OTHER_ITEMS) + 1)


def reason(better: MeasuredPlay, worse: MeasuredPlay, doing_better: str, doing_worse: str) -> str:
    """Return one sentence on why the first play is better. The texts name the plays, as in "taking the pile"."""
    if cause := _main_cause(better, worse):
        return _in_words(cause, better, worse, doing_better, doing_worse)
    points = lead_in_points(better, worse, _CONFIDENCE)
    if points.low > 0 and points.value >= 1:
        return (
            f"No one cause stands out, but {doing_better} leaves your side {points.value:,.0f} better off "
            "in the score of this deal on average."
        )
    return "No cause stands out in what follows from the two plays."


class Effect(NamedTuple):
    """Something that the rollouts show to follow from the better play."""

    share: float
    """How much of the play's lead goes with it."""
    says: str


def confirmed_effect(
    columns: Sequence[str], better: MeasuredPlay, worse: MeasuredPlay, doing_better: str, doing_worse: str
) -> Effect | None:
    """Return the first of these causes that is fit to be given as a reason, if any is.

    A column may name an event, an item of the score, or one plainer cause of an item, which must then be its main one.
    """
    events = {event.column: event for event in _EVENTS}
    items = {cause.column: item for item in (*_DIRECT_ITEMS, *_OTHER_ITEMS) for cause in item}
    for column in columns:
        if column in events:
            cause, share = events[column], _share_of_lead(events[column], better, worse)
        else:
            in_points, cause = items[column][0], _plainest(items[column], better, worse)
            is_meant = column in (in_points.column, cause.column)
            share = _share_of_points(in_points, better, worse) if is_meant else 0.0
        if share >= _LEAST_SHARE:
            return Effect(share, _in_words(cause, better, worse, doing_better, doing_worse))
    return None


def _in_words(
    cause: _Cause, better: MeasuredPlay, worse: MeasuredPlay, doing_better: str, doing_worse: str
) -> str:
    first, second = (play.column(cause.column).mean() for play in (better, worse))
    happens = cause.clause.format(_figure(first, cause.unit))
    other_figure = _figure(second, cause.unit).removesuffix(" in 100")
    return f"After {doing_better}, {happens}, against {other_figure} after {doing_worse}."


def _plainest(item: tuple[_Cause, ...], better: MeasuredPlay, worse: MeasuredPlay) -> _Cause:
    in_points, *plainer = item
    plainest = max(plainer, key=lambda cause: _sure_gain(cause, better, worse), default=in_points)
    return plainest if _sure_gain(plainest, better, worse) else in_points


def _main_cause(better: MeasuredPlay, worse: MeasuredPlay) -> _Cause | None:
    item_shares = {item: _share_of_points(item[0], better, worse) for item in (*_DIRECT_ITEMS, *_OTHER_ITEMS)}
    largest = max(item_shares, key=item_shares.__getitem__)
    item = _plainest(largest, better, worse)
    if largest in _DIRECT_ITEMS and item_shares[largest] >= _MAIN_SHARE:
        return item

    one_goes_out = any(play.column("goes_out").all() for play in (better, worse))
    events = [event for event in _EVENTS if not (one_goes_out and event.column in _TRIVIAL_AFTER_GOING_OUT)]
    shares = {event: _share_of_lead(event, better, worse) for event in events}
    if main_event := next((event for event in events if shares[event] >= _MAIN_SHARE), None):
        return main_event
    shares[item] = item_shares[largest]
    cause = max(shares, key=shares.__getitem__)
    return cause if shares[cause] >= _LEAST_SHARE else None


def _sure_gain(cause: _Cause, better: MeasuredPlay, worse: MeasuredPlay) -> float:
    """Return how far a cause favours the better play, or 0 if that could be luck or would not show."""
    gain = mean(
        cause.sign * paired_gaps(better.column(cause.column), worse.column(cause.column)), 1.0, _CONFIDENCE
    )
    return gain.value if gain.low > 0 and gain.value >= _SMALLEST_DIFFERENCE[cause.unit] else 0.0


def _share_of_points(item: _Cause, better: MeasuredPlay, worse: MeasuredPlay) -> float:
    """Return the share of the better play's lead in points that comes from one item of the score."""
    other_sides = better.rows.shape[1] - COLUMNS.index("totals") - 1
    gain = _sure_gain(item, better, worse) / (other_sides if item.column.startswith("their_") else 1)
    points = float(paired_gaps(better.points, worse.points).mean())
    return gain / points if points > 0 else 0.0


def _share_of_lead(event: _Cause, better: MeasuredPlay, worse: MeasuredPlay) -> float:
    """Return how much of the better play's lead in the chance of winning goes with an event.

    The worth of the event is found by least squares, over the deals in which it follows one play and not the other.
    """
    gain = _sure_gain(event, better, worse)
    chance_gaps = paired_gaps(better.chance, worse.chance)
    if not gain or chance_gaps.mean() <= 0:
        return 0.0
    gains = event.sign * paired_gaps(better.column(event.column), worse.column(event.column))
    worth = float(np.mean(gains * chance_gaps) / np.mean(gains * gains))
    return worth * gain / float(chance_gaps.mean())


def _figure(value: float, unit: str) -> str:
    if unit == _RATE:
        times = round(100 * value)
        return f"{times} {'time' if times == 1 else 'times'} in 100"
    return f"{value:.2f}" if unit == _COUNT else f"{value:,.0f}"
