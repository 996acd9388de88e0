"""Makes legal moves by chance. It is the floor of any ranking, and reaches the odd corners of the rules."""

from simcore.api import (
    CANASTA_SIZE,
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
    emptying_for_talon,
    going_out,
    lay,
    lay_wilds,
    must_take,
    one_step,
    reaching_foot,
    wild_room,
)

# Saved runs know this player by its version. Raise it whenever its games change.
VERSION = 1


def take(view: View, params: object) -> Melds:
    """Take the pile half the time, with some further cards if they happen to be legal."""
    if view.chance(0.5) and not must_take(view):
        return NOTHING
    laid = cheapest_take(view)
    if not laid:
        return NOTHING
    with_more = laid + _random_cards(view.after_take(laid), view)
    return with_more if with_more and can_take(view, with_more) else laid


def meld(view: View, params: object) -> Melds:
    """Go out half the time and open half the time, and try up to three random additions."""
    out = going_out(view)
    if not can_stay(view) or (out and view.chance(0.5)):
        return out
    if view.foot_is_down and reaching_foot(view) and view.chance(0.75):
        return reaching_foot(view)
    laid = NOTHING if view.opened or view.chance(0.5) else cheapest_opening(view)
    if laid and emptying_for_talon(view) and view.chance(0.5):
        return emptying_for_talon(view)
    for _ in range(view.random_below(4)):
        with_more = one_step(view, laid, _random_cards(view.after(laid), view))
        if can_lay(view, with_more):
            laid = with_more
    return laid


def discard(view: View, params: object) -> int:
    return view.random_rank(discards(view))


def ask(view: View, params: object) -> bool:
    """Toss a coin. The other yes-or-no decisions are made the same way."""
    return view.chance(0.5)


permit = keep_three = show_special = ask


def _random_cards(after: View, before: View) -> Melds:
    """Return some cards for one meld, which may well be illegal.

    `before` and `after` are the views on either side of what is laid so far. Only cards that are in both
    hands are used, which leaves out any from a pile that is being taken.
    """
    hand = after.hand.common(before.hand)
    ranks = hand.at_least(2) | (hand.at_least(1) & after.melds.ranks)
    if hand.wilds:
        ranks |= wild_room(after, NOTHING).kinds
        if after.rules.wild_melds:
            ranks |= Ranks.of(WILD_MELD)
    if not ranks:
        return NOTHING

    rank = after.random_rank(ranks)
    wild_count = min(after.random_below(hand.wilds + 1), CANASTA_SIZE)
    wilds = lay_wilds(rank, wild_count, hand)
    if rank == WILD_MELD:
        return wilds
    held = hand.count(rank)
    naturals = held if after.chance(0.75) else after.random_below(held + 1)
    adds_wilds = naturals < 3 and after.chance(0.5)
    return lay(rank, naturals) + (wilds if adds_wilds else NOTHING)
