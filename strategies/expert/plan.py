"""Keep a discard that `meld` has already chosen, until `discard` is asked for it.

In nearly half of all turns the search for melds ends by laying nothing. The position is then the one that it has
just prepared, so choosing the discard at once saves preparing it again. A plug-in that is based on `expert` may call
the two hooks with different positions, so the plan is kept with the hand and the stock for which it was made.
"""

from simcore.api import JOKER, NO_CARD, View, discards, inline, lanes
from strategies.expert.arrays import HAS_PLAN, PLANNED_CARD, PLANNED_STOCK, NetArrays


@inline
def keep(view: View, net: NetArrays, card: int) -> None:
    """Keep this discard for this position."""
    net.planned_discard[HAS_PLAN] = 1
    net.planned_discard[PLANNED_CARD] = card
    net.planned_discard[PLANNED_STOCK] = view.stock
    lanes.put(net.planned_hand, 0, view.hand.counts())


@inline
def forget(net: NetArrays) -> None:
    net.planned_discard[HAS_PLAN] = 0


@inline
def collect(view: View, net: NetArrays) -> int:
    """Return the discard that was kept for this position, or NO_CARD if none was. It is then forgotten."""
    if not net.planned_discard[HAS_PLAN]:
        return NO_CARD
    forget(net)
    is_same = net.planned_discard[PLANNED_STOCK] == view.stock
    for card in range(JOKER + 1):
        is_same &= net.planned_hand[0, card] == view.hand.count(card)
    card = int(net.planned_discard[PLANNED_CARD])
    return card if is_same and card in discards(view) else NO_CARD  # A playbook may have ruled it out since.
