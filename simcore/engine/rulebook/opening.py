"""The rules of opening.

The first step that a side lays in a deal is its opening. Its card points, without bonuses, must reach the
side's minimum. It holds at least one meld, even at a minimum of 0. Black threes never count toward it.

- `opening_needs` may ask for a meld with three or more naturals, or for a meld with no wild. A wild meld
  satisfies both, unless the need is `natural-meld`.
- Without `opening_mixed_canasta`, the opening holds no canasta of naturals and wilds.
- With `splash`, an opening needs no minimum when it has a meld with no wild and seven or more naturals from
  the hand.

The rules on which cards count when a side opens by taking the pile are in `pile`.
"""

from simcore.cards.kinds import CANASTA_SIZE
from simcore.cards.melds import Melds
from simcore.cards.packed import THREES, Cards
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.view import View


def judge_opening(view: View, step: Melds, from_pile: Cards) -> Fault:
    """Judge a step as an opening. Its melds must already be known to be legal.

    `from_pile` is the top card of the pile if the step includes it, and else no cards.
    """
    rules = view.rules
    counted = step - Melds.of(step.cards.only(THREES))
    if not counted:
        return fault(Reason.NO_OPENING_MELD)
    with_wilds = counted.wilds.kinds
    from_hand = counted.naturals - from_pile
    is_splash = rules.splash and bool(from_hand.at_least(CANASTA_SIZE) - with_wilds)
    points = view.points_of(counted.cards)
    if points < view.minimum and not is_splash:
        return fault(Reason.BELOW_MINIMUM, counted.ranks, points)
    if not rules.opening_mixed_canasta and counted.canastas & with_wilds:
        return fault(Reason.OPENING_MIXED_CANASTA, counted.canastas & with_wilds)
    if not (counted.wild_meld and rules.wild_meld_meets_opening_needs):
        if rules.opening_needs_three_naturals and not counted.naturals.at_least(3):
            return fault(Reason.OPENING_NEEDS)
        if rules.opening_needs_wild_free_meld and not (counted.ranks - with_wilds):
            return fault(Reason.OPENING_NEEDS)
    return LEGAL
