"""The features of a discard: how likely the next player is to take the pile, and what he would get."""

from simcore.api import (
    ACE,
    BLACK_THREE,
    CANASTA_SIZE,
    JOKER,
    NATURALS,
    NO_CARD,
    RED_THREE,
    TWO,
    Cards,
    View,
    inline,
)
from strategies.expert import grids
from strategies.expert.features.bands import COARSE, MEDIUM, ROUGH, band
from strategies.expert.features.context import is_frozen_after
from strategies.expert.workspace import TurnContext

# The `next_holds` axis counts the cards that the next player is known to hold, up to two. This comes after.
_CAN_LAY_OFF = 3


@inline
def discard_rows(view: View, context: TurnContext, card: int) -> tuple[int, int, int, int, int]:
    """Return the rows for discarding this card, or stand-ins for NO_CARD."""
    if card == NO_CARD:
        no_discard, no_risk = grids.NO_DISCARD, grids.NO_RISK
        return no_discard.at(0), no_discard.at(1), no_discard.at(2), no_risk.at(0), no_risk.at(1)
    is_natural = card <= ACE
    needs_pair = int(is_frozen_after(context, card) or view.frozen_for(view.next_side))
    meld_size = context.their_melds.sizes.count(card)
    next_holds = next_may_hold = 0
    if is_natural:
        next_holds = _CAN_LAY_OFF if meld_size and not needs_pair else min(context.with_next.count(card), 2)
        unseen = context.unseen.count(card)
        # The share is in 256ths, so dividing by 64 gives the cards that he is expected to hold, in quarters.
        next_may_hold = 1 + ((unseen * context.next_share) >> 6) if unseen else 0

    # These are sums and products of conditions, which take no branch.
    card_class = (card >= BLACK_THREE) + (card >= TWO) + (card >= JOKER)  # A natural is 0, and a joker 3.
    if view.rules.hand_and_foot and card == RED_THREE:
        card_class = 1
    obstacles = needs_pair + (not context.their_melds)
    pile_size = context.pile.size + 1
    coarse_pile = band(COARSE, pile_size)
    pile_at_risk = coarse_pile * is_natural

    next_threw = int(card in context.next_threw)
    next_hand_size = band(COARSE, view.hand_size(view.next_seat))
    rough_hand_size = band(ROUGH, view.hand_size(view.next_seat))
    danger = context.danger.levels(needs_pair > 0).count(card)
    within_reach = (context.with_next + context.pile + Cards.of(card)).only(NATURALS)
    with_the_pile = (
        context.their_melds.sizes - context.their_melds.sizes.only(context.their_melds.canastas)
    ) + within_reach
    canastas_in_pile = len(with_the_pile.at_least(CANASTA_SIZE - 1) - context.their_melds.canastas)
    return (
        grids.RISK.at(next_holds, next_may_hold, band(MEDIUM, pile_size), obstacles),
        grids.DISCARD.at(card_class, max(meld_size - 2, 0), next_threw, coarse_pile, needs_pair),
        grids.TAKER.at(next_holds, next_hand_size, context.their_progress, pile_at_risk),
        grids.PAIR_RISK.at(context.danger.pair_chances.count(card), band(MEDIUM, pile_size), obstacles),
        grids.LOSS.at(danger, canastas_in_pile, context.their_progress, rough_hand_size, context.pile_band),
    )
