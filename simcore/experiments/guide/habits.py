"""Turn the counts of a strategy's habits into rules of thumb, for `guide`."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcore.messages.text import counted, listed
from simcore.observers import habit_counts as counted_in
from simcore.observers.habit_counts import PILE_SIZES, TABLE_LEADS, WILDS_NEEDED

Counts = NDArray[np.int64]
OPENING, TAKING, FREEZING, GOING_OUT = TOPICS = (
    "Opening",
    "Taking the pile",
    "Freezing the pile",
    "Going out",
)
# Nothing is said of a choice that came up less often than this.
_FEWEST_CHANCES = 60
_MOSTLY, _SELDOM = 0.65, 0.35
_NOTABLE_RISE = 0.08

_WAYS_OF_TAKING = {
    counted_in.TAKE_TO_OPEN: "If you can open by taking the pile",
    counted_in.TAKE_WITH_PAIR: "If you have opened and hold a pair of the top card",
    counted_in.TAKE_BY_LAYING_OFF: "If the top card fits one of your melds",
    counted_in.TAKE_WITH_WILD: "If you need a wild to take the pile",
}
_WHEN_OPENING = {
    counted_in.OPEN_FIRST: "Before your opponents have opened",
    counted_in.OPEN_SECOND: "Once they have opened",
}
_WHEN_FREEZING = {
    counted_in.FREEZE_OPENED: "If both sides have opened and you hold a wild",
    counted_in.FREEZE_UNOPENED: "If only your opponents have opened and you hold a wild",
}
_WHEN_GOING_OUT = {
    counted_in.OUT_BEFORE_THEIR_CANASTA: "If you can go out and your opponents have no canasta",
    counted_in.OUT_AFTER_THEIR_CANASTA: "If you can go out and they have a canasta",
}


class RuleOfThumb(NamedTuple):
    topic: str
    rule: str
    evidence: str
    """How often the strategy really does so."""
    chances: int
    """The number of turns on which that rests."""


def rules_of_thumb(counts: Counts) -> Iterator[RuleOfThumb]:
    """Yield a rule for each situation that came up often enough. `counts` are those of `count_habits`."""
    for situation, when in _WHEN_OPENING.items():
        yield from _opening_rule(when, counts[situation])
    piles = [f"once the pile has {counted(size, 'card')}" for size in PILE_SIZES]
    for situation, when in _WAYS_OF_TAKING.items():
        yield from _threshold_rule(TAKING, when, "take it", "draw", piles, counts[situation])
    for situation, when in _WHEN_FREEZING.items():
        yield from _threshold_rule(
            FREEZING, when, "freeze the pile", "keep the wild", piles, counts[situation]
        )
    for situation, when in _WHEN_GOING_OUT.items():
        leads = [_lead_in_words(lead) for lead in TABLE_LEADS]
        yield from _threshold_rule(GOING_OUT, when, "go out", "play on", leads, counts[situation])


def _lead_in_words(lead: int) -> str:
    if lead < 0:
        return f"unless that leaves you more than {-lead:,} points behind on the table"
    return f"if that puts you {f'{lead:,} points ' if lead else ''}ahead on the table"


def _rate(counts: Counts) -> float:
    return float(counts[..., 1].sum() / max(counts.sum(), 1))


def _times(counts: Counts) -> str:
    return f"{counted(round(100 * _rate(counts)), 'time')} in 100"


def _threshold_rule(
    topic: str, when: str, do: str, otherwise: str, from_band: list[str], counts: Counts
) -> Iterator[RuleOfThumb]:
    """Yield the rule "do it from this band up" that fits the strategy best, or else a rule with no band."""
    chances = int(counts.sum())
    if chances < _FEWEST_CHANCES:
        return
    splits = [
        band
        for band in range(1, len(from_band))
        if min(counts[:band].sum(), counts[band:].sum()) >= _FEWEST_CHANCES
    ]
    band = max(splits, key=lambda band: counts[:band, 0].sum() + counts[band:, 1].sum(), default=0)
    if band and _rate(counts[:band]) < 0.5 < _rate(counts[band:]):
        above, below = _times(counts[band:]), _times(counts[:band])
        evidence = f"The computer then does so {above}. Short of that, it does so only {below}."
        yield RuleOfThumb(topic, f"{when}, {do} {from_band[band]}.", evidence, chances)
        return
    rule = f"{when}, as a rule {do if _rate(counts) > 0.5 else otherwise}."
    if _SELDOM < _rate(counts) < _MOSTLY:
        rule = f"{when}, it depends on your hand."
    evidence = f"The computer chooses to {do} {_times(counts)}"
    band = max(splits, key=lambda band: _rate(counts[band:]) - _rate(counts[:band]), default=0)
    if band and _rate(counts[band:]) - _rate(counts) >= _NOTABLE_RISE:
        evidence += f", and {_times(counts[band:])} {from_band[band]}"
    yield RuleOfThumb(topic, rule, f"{evidence}.", chances)


def _opening_rule(when: str, counts: Counts) -> Iterator[RuleOfThumb]:
    seen = [wilds for wilds in WILDS_NEEDED if counts[wilds].sum() >= _FEWEST_CHANCES]
    if not seen:
        return
    willing = [wilds for wilds in seen if _rate(counts[wilds]) > 0.5]
    if willing == seen:
        rule = "open as soon as you can"
    elif not willing:
        rule = "do not hurry to open from your hand"
    elif willing == seen[: len(willing)]:
        cost = f"no more than {_wilds(willing[-1])}" if willing[-1] else "no wild"
        rule = f"open if it costs {cost}, and otherwise wait"
    else:
        rule = "whether to open depends on your hand"
    rates = listed(f"{_times(counts[wilds])} when that costs {_wilds(wilds)}" for wilds in seen)
    yield RuleOfThumb(
        OPENING,
        f"{when}, {rule}.",
        f"The computer opens {rates}.",
        int(counts.sum()),
    )


def _wilds(number: int) -> str:
    return ("no wild", "one wild", "two wilds", "three wilds or more")[number]
