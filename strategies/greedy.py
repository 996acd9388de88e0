"""Takes every pile, melds everything, goes out at once and throws its lowest single card.

It is the baseline, and it never looks at the opponents. Its play is defined for the `classic` rules, and
under other rules it makes the nearest legal play. In Hand and Foot it goes to its foot as soon as it can, keeps clean
only the melds that the quota needs clean, and throws its threes first.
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
    cheapest_take,
    discards,
    empties_hand,
    fined_melds,
    going_out,
    inline,
    lay,
    lay_wilds,
    outline,
    wild_room,
)
from strategies.tactics import books
from strategies.tactics.melding import finish_canasta, safe_to_lay
from strategies.tactics.sevens_and_aces import SEVENS_AND_ACES, crowded_ranks, starts_fined_meld

# Saved runs know this player by its version. Raise it whenever its games change.
VERSION = 1

# Conditions on the cards are joined by `&` here, not `and`, which saves an unpredictable branch.


def take(view: View, params: object) -> Melds:
    """Take the pile whenever possible: by a lay-off, else with a pair, else with a natural and a wild."""
    if view.rules.hand_and_foot:
        return cheapest_take(view)
    top = view.top
    held = view.hand.count(top)
    if not view.opened:
        laid = _opening_with_pile(view) if held >= 2 else NOTHING
    else:
        lays_off = (top in view.melds.cards) & (not view.frozen) & _rules_allow_lay_off(view)
        from_hand = 0 if lays_off else min(held, 2)
        laid = lay(top, from_hand + 1)
        if (not lays_off) & (held < 2):
            laid += lay_wilds(top, 1, view.hand)
    if not laid or starts_fined_meld(view, laid) or not can_take(view, laid):
        return NOTHING
    after = view.after_take(laid)
    return laid if not empties_hand(after) or _has_a_canasta_if_needed(view, after.melds) else NOTHING


def meld(view: View, params: object) -> Melds:
    """Open as soon as possible, lay every natural, finish canastas with wilds, and go out if that can be."""
    if view.rules.hand_and_foot:
        return books.all_that_can_be_laid(view, 1.0)
    opening = NOTHING
    if not view.opened:
        opening = _opening(view, view.hand, NOTHING)
        if not opening:
            return NOTHING
    laid = _everything(view, opening)
    # An ordinary turn is legal as planned, so the slow check is left for the others.
    if not opening and can_stay(view.after(laid)) and BLACK_THREE not in laid.cards:
        return laid
    return _nearest_legal(view, laid, opening)


def discard(view: View, params: object) -> int:
    """Discard a three, else a seven or ace that risks a fine, else the lowest single or lowest card."""
    allowed = discards(view)
    urgent = (allowed & Ranks.of(BLACK_THREE)).otherwise(allowed & crowded_ranks(view))
    if view.rules.hand_and_foot:
        urgent = books.worst_three(allowed)
    singles = allowed & view.hand.exactly(1)
    return urgent.otherwise(singles).otherwise(allowed).lowest


def ask(view: View, params: object) -> bool:
    return False


def permit(view: View, params: object) -> bool:
    return True


def keep_three(view: View, params: object) -> bool:
    return False


def show_special(view: View, params: object) -> bool:
    return True


@inline
def _rules_allow_lay_off(view: View) -> bool:
    """Return False if the top card would go on a finished canasta, and the rules forbid taking it so."""
    return view.rules.take_onto_canasta or view.melds.sizes.count(view.top) < CANASTA_SIZE


@inline
def _has_a_canasta_if_needed(view: View, melds: Melds) -> bool:
    return bool(melds.canastas) | (view.rules.canastas_to_go_out == 0)


def _opening_with_pile(view: View) -> Melds:
    """Return an opening that takes the pile with a natural pair, or NOTHING."""
    top = view.top
    if view.rules.top_counts:
        return _opening(view, view.hand + Cards.of(top), NOTHING)
    laid = _opening(view, view.hand - Cards.of(top, 2), lay(top, 3))
    if not laid and view.rules.pair_counts:
        laid = _opening(view, view.hand, lay(top, 1))
    return laid


def _opening(view: View, hand: Cards, uncounted: Melds) -> Melds:
    """Return an opening of every set in `hand`, with wilds if it needs them, or NOTHING if that falls short.

    The `uncounted` cards are laid too, but their points do not count toward the minimum.
    """
    laid = _all_sets(view, hand, uncounted)
    shortfall = view.minimum - laid.points
    if shortfall > 0 and view.rules.splash and laid.natural_canastas:
        shortfall = 0
    spare = hand - laid.cards
    pairs = spare.at_least(2) - laid.ranks
    usable = spare.only(WILDS | (pairs if spare.wilds else NO_RANKS))
    if (shortfall > 0) & (shortfall <= usable.points):
        laid, shortfall = _top_up_with_wilds(view, laid, spare, pairs, shortfall)
    return laid + uncounted if shortfall <= 0 and laid else NOTHING


@inline
def _all_sets(view: View, hand: Cards, uncounted: Melds) -> Melds:
    """Return every set of three or more naturals in `hand` that may be laid and risks no fine."""
    sets = hand.only(hand.at_least(3) - view.closed_ranks)
    if view.rules.closed_canastas and (sets + uncounted.naturals).at_least(CANASTA_SIZE + 1):
        sets = sets.common(Cards.each(NATURALS, CANASTA_SIZE) - uncounted.naturals)
    if view.rules.pure_sevens_and_aces and sets.only(SEVENS_AND_ACES):
        sets -= sets.only(fined_melds(view.rules, Melds.of(sets)))
    return Melds.of(sets)


@inline
def _top_up_with_wilds(
    view: View, laid: Melds, spare: Cards, pairs: Ranks, shortfall: int
) -> tuple[Melds, int]:
    """Add wilds to an opening that is `shortfall` points short, and return it with what it still lacks.

    The wilds come from the `spare` cards. They go with the `pairs` first and then on the sets, highest first.
    """
    room = wild_room(view, laid + Melds.of(Cards.each(pairs, 2)))
    if view.rules.opening_needs_wild_free_meld:
        room = room.only(NATURALS - Ranks.of(laid.ranks.lowest))
    while shortfall > 0 and spare.wilds and room:
        rank = (room.kinds & pairs).otherwise(room.kinds).highest
        naturals = spare.count(rank) * (rank in pairs)  # A rank that is laid already gets only the wild.
        wild = JOKER if JOKER in spare else TWO
        more = lay(rank, naturals) + lay_wilds(rank, 1, spare)
        laid += more
        spare -= more.cards
        room -= Cards.of(rank)
        pairs -= Ranks.of(rank)
        shortfall -= naturals * card_points(rank) + card_points(wild)
    return laid, shortfall


@inline
def _everything(view: View, opening: Melds) -> Melds:
    """Return `opening`, every natural, the wilds that finish canastas, and the rest if that goes out."""
    laid = opening + safe_to_lay(view.after(opening))
    melds = view.melds + laid
    large_enough = melds.sizes.at_least(CANASTA_SIZE - min(view.hand.wilds, 3))
    within_reach = large_enough & melds.cards.at_least(4)
    for rank in (within_reach - melds.canastas).downward:
        laid += finish_canasta(view, laid, rank)
    naturals_left = (view.hand - laid.cards).only(NATURALS).size
    if (naturals_left <= 1) & _has_a_canasta_if_needed(view, view.melds + laid):
        return _with_the_rest(view, laid)
    return laid


def _with_the_rest(view: View, laid: Melds) -> Melds:
    """Return `laid` with the black threes and the spare wilds if that goes out, and else `laid` alone."""
    left = view.hand - laid.cards
    out = laid
    if left.count(BLACK_THREE) >= 3:
        out += lay(BLACK_THREE, left.count(BLACK_THREE))
        left = view.hand - out.cards
    if left.size - left.wilds > 1:
        return laid
    must_empty_hand = view.rules.black_threes_last_act and BLACK_THREE in out.cards
    cards_to_keep = 0 if must_empty_hand else 1
    while left.size > cards_to_keep and left.wilds:
        room = wild_room(view, out).kinds
        if not room:
            return laid
        # A wild spoils a natural canasta, so those come last.
        rank = (room - (view.melds + out).natural_canastas).otherwise(room).highest
        out += lay_wilds(rank, 1, left)
        left = view.hand - out.cards
    return out if out == laid or can_lay(view, out) else laid


@outline
def _nearest_legal(view: View, laid: Melds, opening: Melds) -> Melds:
    """Return `laid` if it is legal. Else go out another way, lay only the `opening`, or lay nothing."""
    if can_lay(view, laid):
        return laid
    after = view.after(laid)
    has_canastas = after.melds.canasta_count >= view.rules.canastas_to_go_out
    if has_canastas and empties_hand(after) and going_out(view):
        return going_out(view)
    if opening and can_lay(view, opening):
        return opening
    return NOTHING if can_stay(view) else going_out(view)
