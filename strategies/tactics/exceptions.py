"""The cases in which a habit gives way. They hold for `club`, and for a habit that is forced on `expert`."""

from simcore.api import View, inline

# A player with no more cards than this before his discard has no hope of a frozen pile, unless he holds a pair.
SHORT_HAND = 4


@inline
def could_win_frozen_pile(view: View) -> bool:
    """Return whether the player, who is about to discard, has cards with which to hope for a frozen pile."""
    return view.hand.size > SHORT_HAND or bool(view.hand.at_least(2))


def is_last_deal(view: View) -> bool:
    """Return whether this deal is all but sure to end the game, because one canasta takes some side to the target."""
    if view.deals_left:
        return view.deals_left == 1
    is_last = False
    for side in range(view.rules.sides):
        is_last |= view.total_of(side) + view.rules.mixed_canasta >= view.rules.target
    return is_last
