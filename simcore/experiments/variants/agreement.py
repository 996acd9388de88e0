"""Decide what can be said of a change to the game, given what each player found."""

from collections.abc import Sequence
from typing import NamedTuple

from simcore.experiments.variants.measures import NEGLIGIBLE, NOT_CLEAR, NOT_MEASURED
from simcore.stats.intervals import Estimate

DEPENDS = "depends on who plays"
NOT_CONFIRMED = "not confirmed"
DOES_NOT_FINISH = "does not finish"
MOST_CAPPED = 0.05
"""Rules under which more than this share of a player's games reach `max_deals` do not finish."""
_STRENGTHS = ("slightly", "", "much")


class Finding(NamedTuple):
    """What one player found of one measure."""

    size: str
    change: Estimate
    """With an interval that is corrected for the number of findings."""


def direction_of(size: str) -> int:
    """Return 1 if a size says that a measure is clearly higher, -1 if lower, and else 0."""
    return size.endswith("higher") - size.endswith("lower")


def confirmed_size(first: Finding, second: Finding, second_with_one_net: Finding) -> str:
    """Return the words for a change where the second player has different nets for the two rule sets.

    What it finds may then come from the change of net. So a change is stated only if it also shows when one net plays
    both, and the players are not said to differ if nothing changes then.
    """
    usual, controlled = agreed_size([first, second]), agreed_size([first, second_with_one_net])
    if direction_of(usual):
        return min(usual, controlled, key=strength_of) if direction_of(controlled) else NOT_CONFIRMED
    return controlled if usual == DEPENDS and controlled in (NEGLIGIBLE, NOT_CLEAR) else usual


def strength_of(size: str) -> int:
    """Return 0 for a clear change that is slight, 1 for an ordinary one and 2 for a large one."""
    return _STRENGTHS.index(size.rpartition(" ")[0])


def agreed_size(findings: Sequence[Finding]) -> str:
    """Return the words for a change. It is stated only if two players show it, and then as the smaller of the two."""
    sizes = [finding.size for finding in findings]
    if NOT_MEASURED in sizes:
        return NOT_MEASURED
    if len(findings) == 1:
        return NOT_CONFIRMED if direction_of(sizes[0]) else sizes[0]
    directions = set(map(direction_of, sizes))
    if directions in ({1}, {-1}):
        return min(sizes, key=strength_of)
    if set(sizes) == {NEGLIGIBLE}:
        return NEGLIGIBLE
    intervals_part = max(one.change.low for one in findings) > min(one.change.high for one in findings)
    return DEPENDS if intervals_part and any(directions) else NOT_CLEAR
