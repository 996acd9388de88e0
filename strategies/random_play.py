"""Makes legal moves by chance. It is the floor of any ranking, and it reaches the odd corners of the rules."""

from simcore.api import (
    NOTHING,
    WILD_MELD,
    Melds,
    Ranks,
    View,
    can_lay,
    can_stay,
    can_take,
    cheapest_opening,
    cheapest_take,
    discards,
    going_out,
    lay,
    lay_wilds,
    must_take,
    wild_room,
)


def take(view: View, params: object) -> Melds:
    if view.chance(0.5) and not must_take(view):
        return NOTHING
    laid = cheapest_take(view)
    more = laid + _anything(view.after_take(laid), view) if laid else NOTHING
    return more if more and can_take(view, more) else laid


def meld(view: View, params: object) -> Melds:
    out = going_out(view)
    if not can_stay(view) or (out and view.chance(0.5)):
        return out
    laid = NOTHING if view.opened or view.chance(0.5) else cheapest_opening(view)
    for _ in range(view.random_below(4)):
        more = laid + _anything(view.after(laid), view)
        if can_lay(view, more):
            laid = more
    return laid


def discard(view: View, params: object) -> int:
    return view.random_rank(discards(view))


def ask(view: View, params: object) -> bool:
    return view.chance(0.5)


permit = keep_three = show_special = ask


def _anything(after: View, before: View) -> Melds:
    """Some cards for one meld, which may well be illegal."""
    hand = after.hand.common(before.hand)
    ranks = hand.at_least(2) | (hand.at_least(1) & after.melds.ranks)
    if hand.wilds:
        ranks |= wild_room(after, NOTHING).kinds
        if after.rules.wild_melds:
            ranks |= Ranks.of(WILD_MELD)
    if not ranks:
        return NOTHING
    rank = after.random_rank(ranks)
    wilds = lay_wilds(rank, min(after.random_below(hand.wilds + 1), 7), hand)
    if rank == WILD_MELD:
        return wilds
    naturals = hand.count(rank) if after.chance(0.75) else after.random_below(hand.count(rank) + 1)
    return lay(rank, naturals) + (wilds if naturals < 3 and after.chance(0.5) else NOTHING)
