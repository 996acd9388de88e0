"""The features of each natural rank: where its cards are, and what each side has melded of it.

This is the hottest code in `expert`, so it works on all the ranks at once. Nearly every variable here is a
vector with one lane for each kind of card. A condition is a vector of 0s and 1s, and multiplying by it selects.
"""

import functools
import operator

import numpy as np
from numpy.typing import NDArray

from simcore.api import (
    ACE,
    CANASTA_SIZE,
    EIGHT,
    NATURALS,
    SEVEN,
    Cards,
    Melds,
    Ranks,
    View,
    inline,
    lanes,
    outline,
)
from strategies.expert import grids
from strategies.expert.features.vectors import among, reaches
from strategies.expert.workspace import TurnContext

NATURAL_RANKS = ACE + 1

# The codes of `_meld_codes` that have names.
_RANK_IS_CLOSED, _SMALLEST_MELD, _SMALLEST_CANASTA = 2, 4, 20
_ACES, _SEVENS = Ranks.of(ACE), Ranks.of(SEVEN)
_EIGHT_AND_UP = functools.reduce(operator.or_, map(Ranks.of, range(EIGHT, NATURAL_RANKS)))


@outline
def find_rank_rows(
    view: View, context: TurnContext, discarded: Ranks, frozen: bool, rows: NDArray[np.int16]
) -> None:
    """Fill `rows`, by grid and rank. Of each `discarded` rank, one card has gone from the hand to the pile.

    A rank's rows depend on no other rank. So one call can describe each of several discards, as if it were made alone.
    """
    held = (view.hand - Cards.each(discarded)).counts()
    in_pile = (context.pile + Cards.each(discarded)).counts()
    unseen = context.unseen.counts()
    half_unseen = reaches(unseen, 1) + reaches(unseen, 3) + reaches(unseen, 5)

    pure = among(context.pure_ranks)
    # The classes are 0 for four to seven, 1 for eight to king, 2 for the ace, and 3 for a pure seven.
    rank_class = (
        Cards.each(_EIGHT_AND_UP) + Cards.each(_ACES) + Cards.each(context.pure_ranks & _SEVENS, 3)
    ).counts()

    own_meld = _meld_codes(view.melds)
    their_meld = _meld_codes(context.their_melds)
    own_meld_or_closed = lanes.maximum(own_meld, among(context.closed_ranks) * _RANK_IS_CLOSED)
    own_status, their_status = _meld_status(own_meld), _meld_status(their_meld)
    has_meld = reaches(own_meld, _SMALLEST_MELD)

    with_partner = context.with_partner.counts()
    with_next = context.with_next.counts()
    with_previous = context.with_previous.counts()
    with_opponents = with_next + with_previous * int(context.has_two_neighbours)
    previous_melded = among(context.previous_melds)
    previous_threw = among(context.previous_threw)
    is_frozen, pile_size = int(frozen), context.rough_pile

    # Hand and Foot has no pure ranks, so that axis says whether the foot is down.
    own_kind = pure + int(view.foot_is_down) if view.rules.hand_and_foot else pure
    lanes.put(rows, 0, grids.OWN_MELD.at_each(own_kind, held, own_meld_or_closed, unseen))
    lanes.put(rows, 1, grids.IN_PLAY.at_each(rank_class, is_frozen, held, own_status, their_status, in_pile))
    lanes.put(rows, 2, grids.THEIR_MELD.at_each(pure, their_meld, unseen, with_opponents))
    lanes.put(
        rows,
        3,
        grids.KNOWN.at_each(held, own_status, with_partner, with_next, with_previous, previous_melded),
    )
    lanes.put(
        rows,
        4,
        grids.TAKE_CHANCE.at_each(
            pile_size, is_frozen, held, has_meld, previous_threw, with_previous, half_unseen
        ),
    )
    lanes.put(rows, 5, _safety_rows(context, held, discarded, frozen))
    lanes.put(rows, 6, _prospect_rows(view, context, held))


@inline
def rows_of_rank(rows: NDArray[np.int16], rank: int) -> tuple[int, int, int, int, int, int, int]:
    """Return one rank's rows, from an array that `find_rank_rows` has filled."""
    return (
        rows[0, rank],
        rows[1, rank],
        rows[2, rank],
        rows[3, rank],
        rows[4, rank],
        rows[5, rank],
        rows[6, rank],
    )


@inline
def _safety_rows(context: TurnContext, held: lanes.Vector, discarded: Ranks, frozen: bool) -> lanes.Vector:
    """Return the rows for how safely the cards could be discarded later, and for what the others know of them."""
    danger = context.danger.levels(frozen).counts() * reaches(held, 1)
    known = lanes.minimum(context.own_known.without(Cards.each(discarded)).counts(), held)
    # The signal is 0 for none, 1 for having thrown the rank, and 2 or 3 for one or more cards known to be held.
    signal = lanes.maximum(known + reaches(known, 1), among(discarded | context.own_threw))
    return grids.SAFETY.at_each(held, danger, context.rough_pile, int(frozen), signal)


@inline
def _prospect_rows(view: View, context: TurnContext, held: lanes.Vector) -> lanes.Vector:
    """Return the rows for what a canasta still needs, and what is at stake on it."""
    melds = view.melds
    pure_ranks = context.pure_ranks - melds.wilds.kinds
    stakes = among(pure_ranks) * (context.pure_stakes - context.plain_stakes) + context.plain_stakes
    time_left = int(context.turns_left >= 2) + (context.turns_left >= 5)
    # This is 0 if the meld takes no more wilds, 1 if it takes some and has none yet, and 2 if it has some.
    takes_wilds = NATURALS - pure_ranks - melds.wilds.at_least(view.rules.max_wilds)
    wild_room = among(takes_wilds) + among(takes_wilds & melds.wilds.kinds)
    sizes = melds.sizes.counts()
    missing = lanes.maximum((sizes + held) * -1 + CANASTA_SIZE, 0)
    obtainable = (context.unseen + context.with_partner).only(NATURALS - context.closed_ranks).counts()
    return grids.PROSPECT.at_each(stakes, sizes, time_left, wild_room, missing, obtainable)


@inline
def _meld_codes(melds: Melds) -> lanes.Vector:
    """Return a side's meld of each rank as one number below 24.

    With no such meld it is 0, or 1 if the side has not opened. Each size of meld then has four codes, for 0
    to 3 wilds: 4 to 7 for three cards, 8 to 11 for four, and so on up to 20 to 23 for a canasta.
    """
    sizes = lanes.minimum(melds.sizes.counts(), CANASTA_SIZE)
    codes = (sizes - 2) * 4 + melds.wilds.counts()  # This is negative if there is no meld.
    return lanes.maximum(codes, int(not melds))


@inline
def _meld_status(meld_codes: lanes.Vector) -> lanes.Vector:
    """Return 0 for no meld, 1 for a side that has not opened, 2 for a meld and 3 for a canasta."""
    return lanes.minimum(meld_codes, 2) + reaches(meld_codes, _SMALLEST_CANASTA)
