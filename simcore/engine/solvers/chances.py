"""Find whether a player could open, or could take the pile, at whatever cost.

The searches for the cheapest play leave out the melds that are fined when unfinished. These try those too.
"""

from simcore.cards.kinds import ACE, CANASTA_SIZE, WILD_MELD
from simcore.cards.melds import NOTHING, Melds, lay_wilds
from simcore.cards.packed import NO_RANKS, Cards, Ranks
from simcore.engine.rulebook.melding import MIN_MELD_SIZE
from simcore.engine.rulebook.pile import could_take
from simcore.engine.solvers.going_out import emptying_for_talon, going_out, reaching_foot
from simcore.engine.solvers.moves import cheapest_take
from simcore.engine.solvers.openings import cheapest_opening, cheapest_opening_take
from simcore.engine.table_rules import SEVENS_AND_ACES
from simcore.engine.view import View
from simcore.jit import outline


def has_opening(view: View) -> bool:
    """Return whether the side has yet to open, and the player could open from the hand now."""
    if view.opened:
        return False
    if cheapest_opening(view) or going_out(view) or emptying_for_talon(view) or reaching_foot(view):
        return True
    return _opens_with_fined_melds(view, takes_pile=False)


def has_take(view: View) -> bool:
    """Return whether the player could take the pile."""
    if not could_take(view):
        return False
    if view.rules.hand_and_foot and view.top > ACE:
        return bool(cheapest_take(view))
    return bool(cheapest_take(view)) or (not view.opened and _opens_with_fined_melds(view, takes_pile=True))


@outline
def _opens_with_fined_melds(view: View, takes_pile: bool) -> bool:
    """Return whether some opening is found that holds sevens, aces with no wild, or a meld of wilds."""
    rules, hand = view.rules, view.hand
    pure_ranks = hand.at_least(MIN_MELD_SIZE) & SEVENS_AND_ACES if rules.pure_sevens_and_aces else NO_RANKS
    pure_ranks -= Ranks.of(view.top) if takes_pile and view.top <= ACE else NO_RANKS
    most_wilds = min(hand.wilds, CANASTA_SIZE) if rules.wild_melds else 0
    for choice in range(1 << len(pure_ranks)):
        for wilds in range(most_wilds + 1):
            start = Melds.of(Cards.each(pure_ranks.subset(choice), MIN_MELD_SIZE)) + lay_wilds(
                WILD_MELD, wilds, hand
            )
            if start == NOTHING or 0 < wilds < MIN_MELD_SIZE:
                continue
            if cheapest_opening_take(view, 1.0, start) if takes_pile else cheapest_opening(view, 1.0, start):
                return True
    return False
