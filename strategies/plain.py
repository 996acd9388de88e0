"""The plain defaults on which a playbook stands. It does the obvious thing, and never looks at the opponents.

It takes the pile, opens with few cards and few wilds, finishes canastas, and lays all its naturals but a discard and
one more card. It keeps its other wilds, and goes out when it can. It throws a black three, or else its lowest card.
It starts no meld that is fined if it stays unfinished.

In Hand and Foot it also goes to its foot when it can, puts no wild on the longest melds while the quota needs them
clean, and throws a red three before a black one.
"""

from simcore.api import (
    BLACK_THREE,
    NEVER,
    NOTHING,
    Melds,
    Ranks,
    View,
    can_lay,
    can_stay,
    cheapest_opening,
    cheapest_take,
    discards,
    empties_hand,
    going_out,
    lay,
    must_take,
)
from strategies.tactics import books, melding, sevens_and_aces

# Saved runs know this player by its version. Raise it whenever its games change.
VERSION = 1

_WILD_COST = 4.0


def take(view: View, params: object) -> Melds:
    if must_take(view):
        return lay(view.top, 1)
    laid = cheapest_take(view, _WILD_COST)
    return NOTHING if sevens_and_aces.starts_fined_meld(view, laid) else laid


def meld(view: View, params: object) -> Melds:
    if view.rules.hand_and_foot:
        return books.all_that_can_be_laid(view, _WILD_COST)
    out = going_out(view)
    if out or not can_stay(view):
        return out
    opening = NOTHING if view.opened else cheapest_opening(view, _WILD_COST)
    if not view.opened and not opening:
        return NOTHING
    laid = opening + melding.safe_to_lay(view.after(opening))
    if view.hand.wilds:
        if view.melds.wild_meld:
            laid = sevens_and_aces.with_bold_melds(view, laid, NEVER, NEVER)
        laid = melding.finish_canastas(view, laid)
    if view.opened:
        return melding.without_going_out(view, laid)
    return laid if can_lay(view, laid) and not empties_hand(view.after(laid)) else opening


def discard(view: View, params: object) -> int:
    allowed = discards(view)
    if view.rules.hand_and_foot:
        return books.worst_three(allowed).otherwise(allowed).lowest
    return (allowed & Ranks.of(BLACK_THREE)).otherwise(allowed).lowest


def ask(view: View, params: object) -> bool:
    return False


def permit(view: View, params: object) -> bool:
    return True


def keep_three(view: View, params: object) -> bool:
    return False


def show_special(view: View, params: object) -> bool:
    return True
