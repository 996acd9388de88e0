"""The features of a discard: how likely the next player is to take the pile, and what he would get.

Laying cards cannot change them, so they are worked out once a turn, for all kinds of card at once. As in `ranks.py`,
nearly every variable is a vector with one lane for each kind.
"""

import numpy as np
from numpy.typing import NDArray

from simcore.api import (
    BLACK_THREE,
    CANASTA_SIZE,
    JOKER,
    NATURALS,
    NO_CARD,
    RED_THREE,
    THREES,
    TWO,
    WILDS,
    Cards,
    View,
    inline,
    lanes,
    outline,
)
from strategies.expert import grids
from strategies.expert.features.bands import COARSE, band
from strategies.expert.features.vectors import among, reaches
from strategies.expert.workspace import TurnContext

# The `next_holds` axis counts the cards that the next player is known to hold, up to two. This comes after.
_CAN_LAY_OFF = 3
_EVERY_KIND = NATURALS | THREES | WILDS
# A natural is of class 0.
_CLASSES = Cards.of(BLACK_THREE) + Cards.of(TWO, 2) + Cards.of(JOKER, 3) + Cards.of(RED_THREE, 3)
_CLASSES_WITH_FEET = _CLASSES - Cards.of(RED_THREE, 2)


@outline
def find_discard_rows(view: View, context: TurnContext, rows: NDArray[np.int16]) -> None:
    """Fill `rows`, by grid and by the card that is discarded. NO_CARD gets stand-ins."""
    theirs = context.their_melds
    needing_pair = _EVERY_KIND if context.they_need_pair else context.freezers
    needs_pair = among(needing_pair)
    obstacles = needs_pair + int(not theirs)
    lay_offs = among(context.their_ranks - needing_pair) * _CAN_LAY_OFF
    next_holds = lanes.maximum(lanes.minimum(context.with_next.only(NATURALS).counts(), 2), lay_offs)
    # The share is in 256ths, so each 64 of this is a quarter of a card that he is expected to hold.
    unseen = context.unseen.only(NATURALS).counts()
    expected = unseen * min(context.next_share, 256)
    next_may_hold = reaches(unseen, 1) + reaches(expected, 64) + reaches(expected, 128)
    next_may_hold += reaches(expected, 192) + reaches(expected, 256)

    card_class = (_CLASSES_WITH_FEET if view.rules.hand_and_foot else _CLASSES).counts()
    meld_size = lanes.maximum(theirs.sizes.counts() - 2, 0)
    next_hand_size = band(COARSE, view.hand_size(view.next_seat))
    danger = context.danger.levels(context.they_need_pair).counts()
    within_reach = theirs.sizes.only(NATURALS - theirs.canastas) + context.with_next + context.pile
    near_canastas = within_reach.at_least(CANASTA_SIZE - 1) - theirs.canastas
    with_the_discard = within_reach.exactly(CANASTA_SIZE - 2) - theirs.canastas
    canastas_in_pile = among(with_the_discard) + len(near_canastas)

    progress, threw = context.their_progress, among(context.next_threw)
    pile_at_risk = among(NATURALS) * context.coarse_pile
    pair_chance = context.danger.pair_chances.counts()
    lanes.put(rows, 0, grids.RISK.at_each(next_holds, next_may_hold, context.medium_pile, obstacles))
    lanes.put(rows, 1, grids.DISCARD.at_each(card_class, meld_size, threw, context.coarse_pile, needs_pair))
    lanes.put(rows, 2, grids.TAKER.at_each(next_holds, next_hand_size, progress, pile_at_risk))
    lanes.put(rows, 3, grids.PAIR_RISK.at_each(pair_chance, context.medium_pile, obstacles))
    lanes.put(
        rows,
        4,
        grids.LOSS.at_each(danger, canastas_in_pile, progress, context.rough_next_hand, context.rough_pile),
    )
    for grid in range(3):
        rows[grid, NO_CARD] = grids.NO_DISCARD.at(grid)
    rows[3, NO_CARD], rows[4, NO_CARD] = grids.NO_RISK.at(0), grids.NO_RISK.at(1)


@inline
def rows_of_discard(rows: NDArray[np.int16], card: int) -> tuple[int, int, int, int, int]:
    """Return one discard's rows, from an array that `find_discard_rows` has filled."""
    return rows[0, card], rows[1, card], rows[2, card], rows[3, card], rows[4, card]
