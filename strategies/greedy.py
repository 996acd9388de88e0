"""Takes every pile, melds everything, goes out at once and throws its lowest single card.

It is the baseline, and it never looks at the opponents. Under `classic` it is the player of the C yardstick;
under other rules it makes the nearest legal play.
"""

from simcore.api import (
    BLACK_THREE,
    CANASTA_SIZE,
    JOKER,
    NATURALS,
    NO_RANKS,
    NOTHING,
    TWO,
    WILDS,
    Cards,
    Melds,
    Ranks,
    View,
    can_lay,
    can_stay,
    can_take,
    card_points,
    discards,
    fined_melds,
    going_out,
    inline,
    lay,
    lay_wilds,
    outline,
    wild_room,
)
from strategies.tactics.melding import finish_canasta, safe_to_lay
from strategies.tactics.sevens_and_aces import crowded_ranks, starts_fined_meld


def take(view: View, params: object) -> Melds:
    top, held = view.top, view.hand.count(view.top)
    if not view.opened:
        laid = _opening_take(view) if held >= 2 else NOTHING
    else:
        lays_off = (top in view.melds.cards) & (not view.frozen) & _may_lay_off(view)
        laid = lay(top, 1 if lays_off else min(held, 2) + 1)
        if (not lays_off) & (held < 2):
            laid += lay_wilds(top, 1, view.hand)
    if not laid or starts_fined_meld(view, laid) or not can_take(view, laid):
        return NOTHING
    after = view.after_take(laid)
    return laid if after.hand.size >= 2 or after.melds.canastas else NOTHING


def meld(view: View, params: object) -> Melds:
    opening = NOTHING
    if not view.opened:
        opening = _opening(view, view.hand, NOTHING)
        if not opening:
            return NOTHING
    laid = _build(view, opening)
    if not opening and can_stay(view.after(laid)) and BLACK_THREE not in laid.cards:
        return laid
    return _first_legal(view, laid, opening)


def discard(view: View, params: object) -> int:
    allowed = discards(view)
    first = (allowed & Ranks.of(BLACK_THREE)).otherwise(allowed & crowded_ranks(view))
    return first.otherwise(allowed & view.hand.exactly(1)).otherwise(allowed).lowest


def ask(view: View, params: object) -> bool:
    return False


def permit(view: View, params: object) -> bool:
    return True


def keep_three(view: View, params: object) -> bool:
    return False


def show_special(view: View, params: object) -> bool:
    return True


@inline
def _may_lay_off(view: View) -> bool:
    return view.rules.take_onto_canasta or view.melds.sizes.count(view.top) < CANASTA_SIZE


def _opening_take(view: View) -> Melds:
    top = view.top
    if view.rules.top_counts:
        return _opening(view, view.hand + Cards.of(top), NOTHING)
    laid = _opening(view, view.hand - Cards.of(top, 2), lay(top, 3))
    if not laid and view.rules.pair_counts:
        laid = _opening(view, view.hand, lay(top, 1))
    return laid


def _opening(view: View, hand: Cards, uncounted: Melds) -> Melds:
    """Every set; while short of the minimum, pairs with a wild, then single wilds. NOTHING if that fails."""
    sets = hand.only(hand.at_least(3) - view.closed_ranks)
    if view.rules.closed_canastas:
        sets = sets.common(Cards.each(NATURALS, CANASTA_SIZE) - uncounted.naturals)
    laid = Melds.of(sets)
    if view.rules.pure_sevens_and_aces:
        laid -= laid.only(fined_melds(view.rules, laid))
    short = view.minimum - laid.points
    if short > 0 and view.rules.splash and laid.natural_canastas:
        short = 0
    spare = hand - laid.cards
    pairs = spare.at_least(2) - laid.ranks
    if (short > 0) & (short <= spare.only(WILDS | (pairs if spare.wilds else NO_RANKS)).points):
        room = wild_room(view, laid + Melds.of(Cards.each(pairs, 2)))
        if view.rules.opening_needs_wild_free_meld:
            room = room.only(NATURALS - Ranks.of(laid.ranks.lowest))
        while short > 0 and spare.wilds and room:
            rank = (room.kinds & pairs).otherwise(room.kinds).highest
            naturals, wild = spare.count(rank) * (rank in pairs), JOKER if JOKER in spare else TWO
            more = lay(rank, naturals) + lay_wilds(rank, 1, spare)
            laid, spare, room, pairs = (
                laid + more,
                spare - more.cards,
                room - Cards.of(rank),
                pairs - Ranks.of(rank),
            )
            short -= naturals * card_points(rank) + card_points(wild)
    return laid + uncounted if short <= 0 and laid else NOTHING


@inline
def _build(view: View, opening: Melds) -> Melds:
    """Every natural; wilds that finish canastas, highest first; and the rest if that goes out."""
    laid = opening + safe_to_lay(view.after(opening))
    melds = view.melds + laid
    within_reach = melds.sizes.at_least(CANASTA_SIZE - min(view.hand.wilds, 3)) & melds.cards.at_least(4)
    for rank in (within_reach - melds.canastas).downward:
        laid += finish_canasta(view, laid, rank)
    if ((view.hand - laid.cards).only(NATURALS).size <= 1) & bool((view.melds + laid).canastas):
        return _with_the_rest(view, laid)
    return laid


def _with_the_rest(view: View, laid: Melds) -> Melds:
    """Adds three or more black threes and then spare wilds, if that goes out."""
    left = view.hand - laid.cards
    out = laid
    if left.count(BLACK_THREE) >= 3:
        out += lay(BLACK_THREE, left.count(BLACK_THREE))
        left = view.hand - out.cards
    if left.size - left.wilds > 1:
        return laid
    must_empty = view.rules.black_threes_last_act and BLACK_THREE in out.cards
    while left.size > (0 if must_empty else 1) and left.wilds:
        room = wild_room(view, out).kinds
        if not room:
            return laid
        out += lay_wilds((room - (view.melds + out).natural_canastas).otherwise(room).highest, 1, left)
        left = view.hand - out.cards
    return out if out == laid or can_lay(view, out) else laid


@outline
def _first_legal(view: View, laid: Melds, opening: Melds) -> Melds:
    """Near the end of a hand, or in opening, the rules may forbid the plan."""
    if can_lay(view, laid):
        return laid
    after = view.after(laid)
    if (
        len(after.melds.canastas) >= view.rules.canastas_to_go_out
        and after.hand.size <= 1
        and going_out(view)
    ):
        return going_out(view)
    if opening and can_lay(view, opening):
        return opening
    return NOTHING if can_stay(view) else going_out(view)
