"""Tactics for Hand and Foot: planning clean and dirty canastas for the quota, and hurrying to the foot.

Players call a canasta a book. A natural one is clean, and a mixed one dirty.
As in `melding`, `laid` is the plan so far.
"""

from simcore.api import (
    BLACK_THREE,
    CANASTA_SIZE,
    NATURALS,
    NEVER,
    NO_RANKS,
    NOTHING,
    RED_THREE,
    THREES,
    WILD_MELD,
    Cards,
    Melds,
    Ranks,
    View,
    can_lay,
    can_stay,
    cheapest_opening,
    going_out,
    hand_penalty,
    inline,
    lay,
    lay_wilds,
    layable,
    one_step,
    outline,
    reaching_foot,
    wild_room,
)
from strategies.tactics.melding import finish_canastas, without_going_out

_SMALLEST_MELD = 3
_WILD_MELD_FROM = 4


@inline
def worst_three(allowed: Ranks) -> Ranks:
    """Return the red three if it is among these discards, else the black one, else nothing."""
    return (allowed & Ranks.of(RED_THREE)).otherwise(allowed & Ranks.of(BLACK_THREE))


@inline
def kept_clean(view: View, melds: Melds, spare: int) -> Ranks:
    """Return the longest melds with no wild: as many as the quota still needs clean, and `spare` more."""
    wanted = max(view.rules.natural_canastas_to_go_out - melds.natural_canasta_count, 0) + spare
    clean, chosen = melds.sizes.only(NATURALS - melds.wilds.kinds), NO_RANKS
    for size in range(CANASTA_SIZE - 1, _SMALLEST_MELD - 1, -1):
        chosen |= clean.exactly(size).subset((1 << max(wanted - len(chosen), 0)) - 1)
    return chosen


@inline
def _lacks_wild_book(view: View, melds: Melds) -> bool:
    return melds.wild_canasta_count < view.rules.wild_canastas_to_go_out


@inline
def _with_wild_meld(view: View, laid: Melds, starts_from: int) -> Melds:
    """Return `laid` with the spare wilds in the meld of wilds, if it is begun or there are enough to begin it."""
    melds, spare = view.melds + laid, view.hand - laid.cards
    needed = _SMALLEST_MELD if _lacks_wild_book(view, melds) else starts_from
    if melds.wild_meld >= CANASTA_SIZE or (not melds.wild_meld and spare.wilds < needed):
        return laid
    return laid + lay_wilds(WILD_MELD, min(spare.wilds, CANASTA_SIZE - melds.wild_meld), spare)


@inline
def _with_spoilt_book(view: View, laid: Melds) -> Melds:
    """Return `laid` with a wild on a spare clean book, if that is all that the quota lacks."""
    rules, melds, spare = view.rules, view.melds + laid, view.hand - laid.cards
    is_needed = melds.mixed_canasta_count < rules.mixed_canastas_to_go_out and not view.foot_is_down
    if is_needed and spare.wilds and melds.natural_canasta_count > rules.natural_canastas_to_go_out:
        ranks = melds.natural_canastas & wild_room(view, laid).kinds
        if ranks and view.stock < rules.players * rules.draw * 2:
            return laid + lay_wilds(ranks.lowest, 1, spare)
    return laid


def toward_books(view: View, opening: Melds, spare_clean: int, wilds_kept: int, wild_meld_from: int) -> Melds:
    """Return `opening`, every natural that can be laid, and the wilds that finish books without spoiling the quota."""
    laid = one_step(view, opening, layable(view.after(opening))) if opening else layable(view)
    if (view.hand - laid.cards).wilds:
        if view.rules.wild_melds:
            laid = _with_wild_meld(view, laid, wild_meld_from)
        melds = view.melds + laid
        if not (view.rules.wild_melds and _lacks_wild_book(view, melds)):
            laid = _with_spoilt_book(
                view, finish_canastas(view, laid, kept_clean(view, melds, spare_clean), wilds_kept)
            )
    if view.rules.shelves_canastas:
        laid = one_step(view, laid, layable(view.after(laid)))
    return laid


@inline
def finishing_naturals(view: View) -> Melds:
    """Return the naturals that finish the side's melds with no further wild, and no more than that takes."""
    laid = NOTHING
    for rank in (view.melds.ranks & view.hand.kinds & NATURALS) - view.melds.sizes.at_least(CANASTA_SIZE):
        missing = CANASTA_SIZE - view.melds.sizes.count(rank)
        if missing <= view.hand.count(rank):
            laid += lay(rank, missing)
    return laid


@inline
def to_the_foot(view: View, most_wilds: int) -> Melds:
    """Return cards that reach the foot, or NOTHING. They spend at most `most_wilds`, and spare the quota's melds."""
    if not view.foot_is_down or view.hand.wilds > most_wilds + 1:
        return NOTHING
    return reaching_foot(view, kept_clean(view, view.melds + layable(view), 0))


@inline
def all_that_can_be_laid(view: View, wild_cost: float) -> Melds:
    """Return a way to go out or to reach the foot, and else all that `toward_books` gives, with any opening."""
    emptying = to_the_foot(view, NEVER) if view.foot_is_down else going_out(view)
    if emptying or not can_stay(view):
        return emptying
    opening = NOTHING if view.opened else cheapest_opening(view, wild_cost)
    if not view.opened and not opening:
        return NOTHING
    return legal_part(view, toward_books(view, opening, 0, 0, _WILD_MELD_FROM), opening)


@inline
def legal_part(view: View, laid: Melds, opening: Melds) -> Melds:
    """Return as much of `laid` as is legal and does not go out."""
    if not opening and not laid.cards.wilds and can_stay(view.after(laid)):
        return laid  # Such a plan is legal as it stands, so the slow check is left for the others.
    if opening:
        return laid if can_lay(view, laid) and can_stay(view.after(laid)) else opening
    return without_going_out(view, laid)


@outline
def with_pairs(view: View, laid: Melds, wilds_kept: int) -> Melds:
    """Return `laid` with each pair melded by a wild, while more than `wilds_kept` wilds are in hand."""
    after = view.after(laid)
    if view.rules.wild_melds and _lacks_wild_book(view, after.melds):
        return laid
    more, spare = NOTHING, after.hand
    pairs = spare.exactly(2) - after.melds.ranks
    for rank in (wild_room(after, Melds.of(Cards.each(pairs, 2))).kinds & pairs).downward:
        if spare.wilds > wilds_kept:
            meld = lay(rank, 2) + lay_wilds(rank, 1, spare)
            more, spare = more + meld, spare - meld.cards
    with_more = one_step(view, laid, more)
    return with_more if more and can_lay(view, with_more) else laid


@inline
def stuck_cards(view: View) -> int:
    """Return the number of cards that can only be discarded: the threes, and single cards with no meld to join."""
    return view.hand.only(THREES).size + len(view.hand.exactly(1) - view.melds.ranks)


def cost_of_going_out_now(view: View) -> float:
    """Return about what the viewing player would be charged for the hand and the foot, if the partner went out."""
    deck, foot = view.rules.deck, view.foot_size(view.seat)
    return hand_penalty(view.rules, view.hand) + foot * hand_penalty(view.rules, deck) / view.rules.deck_size
