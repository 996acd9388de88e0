"""Work on all kinds of card at once, in vectors that have one lane for each kind.

A condition is a vector of 0s and 1s, and multiplying by it selects.

The last three functions describe the discard of each natural, in its lane. They compare a set or a collection as it
is `before` with what it would be `after` all of those discards at once. That is enough, because each rank's part
depends on no other rank.
"""

from simcore.api import NATURALS, NO_CARDS, Cards, Ranks, card_points, inline, lanes

_POINT_UNIT = 5
_POINT_UNITS = sum((Cards.of(rank, card_points(rank) // _POINT_UNIT) for rank in NATURALS), NO_CARDS)


@inline
def among(ranks: Ranks) -> lanes.Vector:
    """Return 1 for these ranks, and 0 for the others."""
    return Cards.each(ranks).counts()


@inline
def reaches(counts: lanes.Vector, least: int) -> lanes.Vector:
    """Return 1 where a count is `least` or more, and 0 elsewhere."""
    return lanes.minimum(lanes.maximum(counts - (least - 1), 0), 1)


@inline
def ranks_left(before: Ranks, after: Ranks) -> lanes.Vector:
    """Return the number of ranks in a set after each discard."""
    number: lanes.Vector = among(after) - among(before) + len(before)
    return number


@inline
def cards_left(before: Cards, after: Cards) -> lanes.Vector:
    """Return the number of cards in a collection after each discard."""
    number: lanes.Vector = after.counts() - before.counts() + before.size
    return number


@inline
def points_left(before: Cards, after: Cards) -> lanes.Vector:
    """Return the points of a collection after each discard."""
    points: lanes.Vector = (
        after.counts() - before.counts()
    ) * _POINT_UNITS.counts() * _POINT_UNIT + before.points
    return points
