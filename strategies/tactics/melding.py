"""What to lay."""

from simcore.api import (
    CANASTA_SIZE,
    NOTHING,
    Melds,
    View,
    can_lay,
    can_stay,
    fined_melds,
    going_out,
    inline,
    lay,
    lay_wilds,
    layable,
    wild_room,
)


@inline
def safe_to_lay(view: View) -> Melds:
    """Every natural that can be laid, but for a new meld that would be fined and is not finished at once."""
    laid = layable(view)
    if view.rules.pure_sevens_and_aces:
        laid -= laid.only(fined_melds(view.rules, view.melds + laid) - view.melds.ranks)
    return laid


@inline
def finish_canasta(view: View, laid: Melds, rank: int) -> Melds:
    """The wilds that make a canasta of this meld once `laid` is laid; NOTHING if those in hand cannot."""
    missing, spare = CANASTA_SIZE - (view.melds + laid).sizes.count(rank), view.hand - laid.cards
    if 0 < missing <= spare.wilds and missing <= wild_room(view, laid).count(rank):
        return lay_wilds(rank, missing, spare)
    return NOTHING


def finish_canastas(view: View, laid: Melds) -> Melds:
    """`laid`, and wilds that finish canastas, the nearest first."""
    if view.hand.wilds:
        for size in range(CANASTA_SIZE - 1, CANASTA_SIZE - 1 - view.rules.max_wilds, -1):
            for rank in (view.melds + laid).sizes.exactly(size).downward:
                laid += finish_canasta(view, laid, rank)
    return laid


def without_going_out(view: View, laid: Melds) -> Melds:
    """As much of `laid` as leaves a discard and a card to keep. Goes out only if nothing else is legal."""
    while laid and not (can_stay(view.after(laid)) and can_lay(view, laid)):
        melds = view.melds + laid
        # Hold back single cards first, then whole melds, and what finishes a canasta last.
        finishing = melds.canastas - view.melds.canastas
        spare = (laid.naturals.kinds & melds.naturals.at_least(3) & melds.sizes.at_least(4)) - finishing
        if spare:
            laid -= lay(spare.lowest, 1)
        else:
            others = laid.ranks - finishing
            laid = laid.only(laid.ranks - (others if others else laid.ranks).subset(1))
    return laid if laid or can_stay(view) else going_out(view)


def keep_pairs(view: View, laid: Melds, pairs: int) -> Melds:
    """`laid`, less a natural pair of up to so many ranks, lowest first.

    A pair of a triple keeps the third card back too. Nothing is kept that would go out, finish a canasta or
    be needed to open.
    """
    after = view.after(laid)
    if after.hand.size <= 1:
        return laid
    finishing = after.melds.canastas - view.melds.canastas
    for rank in laid.naturals.at_least(2) - laid.wilds.kinds - finishing:
        if pairs == 0:
            break
        kept = 2 if after.melds.sizes.count(rank) >= 5 else laid.naturals.count(rank)
        less = laid - lay(rank, kept)
        if (view.opened or less) and can_lay(view, less):
            laid, pairs = less, pairs - 1
    return laid
