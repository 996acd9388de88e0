"""The first cards that a side lays in a deal."""

from simcore.cards.kinds import CANASTA_SIZE
from simcore.cards.melds import Melds
from simcore.cards.packed import THREES, Cards
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.view import View


def judge_opening(view: View, step: Melds, from_pile: Cards) -> Fault:
    """The opening step, whose melds are known to be legal. `from_pile` is the top card if that is in it."""
    rules, counted = view.rules, step - Melds.of(step.cards.only(THREES))
    if not counted:
        return fault(Reason.NO_OPENING_MELD)
    with_wilds = counted.wilds.kinds
    is_splash = rules.splash and bool((counted.naturals - from_pile).at_least(CANASTA_SIZE) - with_wilds)
    if counted.points < view.minimum and not is_splash:
        return fault(Reason.BELOW_MINIMUM, counted.ranks, counted.points)
    if not counted.wild_meld:
        if rules.opening_needs_three_naturals and not counted.naturals.at_least(3):
            return fault(Reason.OPENING_NEEDS)
        if rules.opening_needs_wild_free_meld and not counted.ranks - with_wilds:
            return fault(Reason.OPENING_NEEDS)
    return LEGAL
