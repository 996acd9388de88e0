"""Tactics for choosing what to lay.

Most of these take `laid`, the cards that the player plans to lay so far, and return the plan with cards added
or held back. A strategy chains them, and checks at the end that the plan is legal.
"""

from simcore.api import (
    CANASTA_SIZE,
    NO_RANKS,
    NOTHING,
    Cards,
    Melds,
    Ranks,
    View,
    can_lay,
    can_stay,
    empties_hand,
    fined_melds,
    going_out,
    inline,
    lay,
    lay_wilds,
    layable,
    wild_room,
)
from strategies.tactics.sevens_and_aces import SEVENS_AND_ACES


@inline
def safe_to_lay(view: View) -> Melds:
    """Return every natural that can be laid, except a new meld that would be fined for being unfinished."""
    laid = layable(view)
    if view.rules.pure_sevens_and_aces and laid.cards.only(SEVENS_AND_ACES):
        newly_fined = fined_melds(view.rules, view.melds + laid) - view.melds.ranks
        laid -= Melds.of(laid.cards.only(newly_fined))
    return laid


@inline
def finish_canasta(view: View, laid: Melds, rank: int) -> Melds:
    """Return the wilds that make a canasta of this rank once `laid` is laid, or NOTHING if none can."""
    missing = CANASTA_SIZE - (view.melds + laid).sizes.count(rank)
    spare = view.hand - laid.cards
    if 0 < missing <= spare.wilds and missing <= wild_room(view, laid).count(rank):
        return lay_wilds(rank, missing, spare)
    return NOTHING


def finish_canastas(view: View, laid: Melds, spared: Ranks = NO_RANKS, wilds_kept: int = 0) -> Melds:
    """Return `laid` with wilds that finish canastas, starting with the melds that need the fewest.

    The `spared` ranks get no wild. `wilds_kept` wilds stay in hand, unless the side still lacks the canastas
    to go out.
    """
    for missing in range(1, min(view.hand.wilds, view.rules.max_wilds) + 1):
        ranks = (view.melds + laid).sizes.exactly(CANASTA_SIZE - missing) - spared
        for rank in ranks.downward:
            is_needed = (view.melds + laid).canasta_count < view.rules.canastas_to_go_out
            if view.rules.hand_and_foot:
                is_needed |= (view.melds + laid).mixed_canasta_count < view.rules.mixed_canastas_to_go_out
            if is_needed or (view.hand - laid.cards).wilds - missing >= wilds_kept:
                laid += finish_canasta(view, laid, rank)
    return laid


@inline
def live_naturals(view: View, laid: Melds, least: int) -> Ranks:
    """Return the melds with no wild and `least` cards or more that unseen cards could make canastas."""
    melds = view.melds + laid
    pure = melds.naturals.at_least(least) - melds.wilds.kinds
    if not pure:  # Working out the unseen cards is slow.
        return NO_RANKS
    attainable = melds.naturals + view.after(laid).unseen.only(pure)
    return pure & attainable.at_least(CANASTA_SIZE)


def unload_wilds(view: View, laid: Melds, wilds_kept: int) -> Melds:
    """Return `laid` with as many wilds as fit, keeping `wilds_kept` in hand.

    A wild goes with a pair if it can, else on a meld that has a wild already, and never on a natural canasta.
    """
    while (view.hand - laid.cards).wilds > wilds_kept:
        spare = view.hand - laid.cards
        melds = view.melds + laid
        pairs = spare.exactly(2) - melds.ranks
        room = wild_room(view, laid + Melds.of(Cards.each(pairs, 2))).kinds - melds.natural_canastas
        if not room:
            break
        rank = (room & pairs).otherwise(room & melds.wilds.kinds).otherwise(room).highest
        naturals = 2 if rank in pairs else 0
        laid += lay(rank, naturals) + lay_wilds(rank, 1, spare)
    return laid


def cap_at_four(view: View, laid: Melds) -> Melds:
    """Return `laid`, less the cards that would bring a meld past four without finishing it.

    Where no meld may pass seven cards, a meld of four still has room for a pair and the top card of the pile.
    """
    melds = view.melds + laid
    past_four = melds.sizes.at_least(5) - melds.canastas
    growing = past_four - view.melds.sizes.at_least(5) - laid.wilds.kinds
    capped = growing - fined_melds(view.rules, melds)
    excess = melds.sizes.without(Cards.each(growing, 4)).only(capped)
    return laid - Melds.of(excess)


def without_going_out(view: View, laid: Melds) -> Melds:
    """Return as much of `laid` as leaves a discard and a card or a foot to keep, or go out if nothing else is legal."""
    while laid and ((empties_hand(view.after(laid)) and not view.foot_is_down) or not can_lay(view, laid)):
        melds = view.melds + laid
        # Hold back single cards first, then whole melds, and what finishes a canasta last.
        finishing = melds.canastas - view.melds.canastas
        can_spare_one = (laid.naturals.kinds & melds.sizes.at_least(4)) - laid.wilds.kinds - finishing
        if can_spare_one:
            laid -= lay(can_spare_one.lowest, 1)
        else:
            candidates = (laid.ranks - finishing).otherwise(laid.ranks)
            lowest = candidates.subset(1)  # This subset holds just the first member.
            laid = laid.only(laid.ranks - lowest)
    return laid if laid or can_stay(view) else going_out(view)


def keep_pairs(view: View, laid: Melds, pairs: int) -> Melds:
    """Return `laid`, less a natural pair in each of up to `pairs` ranks, lowest first.

    If the meld would have fewer than three cards without the pair, all of that rank stays in hand. Nothing is
    kept that would go out, finish a canasta or be needed to open.
    """
    after = view.after(laid)
    if empties_hand(after):
        return laid
    finishing = after.melds.canastas - view.melds.canastas
    fined = fined_melds(view.rules, after.melds)
    for rank in laid.naturals.at_least(2) - laid.wilds.kinds - finishing - fined:
        if pairs == 0:
            break
        kept = 2 if after.melds.sizes.count(rank) >= 5 else laid.naturals.count(rank)
        reduced = laid - lay(rank, kept)
        if (view.opened or reduced) and can_lay(view, reduced):
            laid = reduced
            pairs -= 1
    return laid
