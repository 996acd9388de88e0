"""What to throw."""

from simcore.api import BLACK_THREE, NATURALS, NO_RANKS, WILDS, Ranks, View, discards
from strategies.tactics.sevens_and_aces import crowded_ranks


def feeding_ranks(view: View) -> Ranks:
    """The ranks that the next player could lay off to take the pile."""
    if view.frozen_for(view.next_side):
        return NO_RANKS
    theirs = view.their_melds
    takes_onto_canastas = view.rules.take_onto_canasta and not view.rules.closed_canastas
    return theirs.ranks if takes_onto_canastas else theirs.ranks - theirs.canastas


def careful_discard(view: View, freeze_at: int) -> int:
    """A black three; else the lowest of the least held naturals, and not into the opponents' melds.

    From a pile of `freeze_at` cards, a wild is thrown to freeze it against opponents who have opened.
    """
    allowed = discards(view)
    first = (allowed & Ranks.of(BLACK_THREE)).otherwise(allowed & crowded_ranks(view))
    if first:
        return first.lowest
    if allowed & WILDS and view.pile.size >= freeze_at and feeding_ranks(view):
        return (allowed & WILDS).lowest
    safe = ((allowed & NATURALS) - view.their_melds.ranks).otherwise(
        (allowed & NATURALS) - feeding_ranks(view)
    )
    choices = safe.otherwise(allowed)
    return (
        (choices & view.hand.exactly(1)).otherwise(choices & view.hand.exactly(2)).otherwise(choices).lowest
    )
