"""What to lay."""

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


def finish_canastas(view: View, laid: Melds, spared: Ranks = NO_RANKS, wilds_kept: int = 0) -> Melds:
    """`laid`, and wilds that finish canastas, the nearest first, but for the `spared` ranks.

    `wilds_kept` stay in hand, unless the side still lacks the canastas to go out.
    """
    for missing in range(1, min(view.hand.wilds, view.rules.max_wilds) + 1):
        for rank in ((view.melds + laid).sizes.exactly(CANASTA_SIZE - missing) - spared).downward:
            is_needed = len((view.melds + laid).canastas) < view.rules.canastas_to_go_out
            if is_needed or (view.hand - laid.cards).wilds - missing >= wilds_kept:
                laid += finish_canasta(view, laid, rank)
    return laid


@inline
def live_naturals(view: View, laid: Melds, least: int) -> Ranks:
    """Melds of `least` naturals and no wild, which the unseen cards could make natural canastas."""
    melds = view.melds + laid
    pure = melds.naturals.at_least(least) - melds.wilds.kinds
    return (
        pure & (melds.naturals + view.after(laid).unseen.only(pure)).at_least(CANASTA_SIZE) if pure else pure
    )


def unload_wilds(view: View, laid: Melds, wilds_kept: int) -> Melds:
    """`laid`, and all wilds but `wilds_kept`: with pairs first, then on melds that they do not spoil."""
    while (view.hand - laid.cards).wilds > wilds_kept:
        spare, melds = view.hand - laid.cards, view.melds + laid
        pairs = spare.exactly(2) - melds.ranks
        room = wild_room(view, laid + Melds.of(Cards.each(pairs, 2))).kinds - melds.natural_canastas
        if not room:
            break
        rank = (room & pairs).otherwise(room & melds.wilds.kinds).otherwise(room).highest
        laid += lay(rank, 2 * (rank in pairs)) + lay_wilds(rank, 1, spare)
    return laid


def cap_at_four(view: View, laid: Melds) -> Melds:
    """`laid`, less what would bring a meld past four without finishing it: a pair and a top card then fit."""
    melds = view.melds + laid
    growing = (melds.sizes.at_least(5) - melds.canastas) - view.melds.sizes.at_least(5) - laid.wilds.kinds
    excess = melds.sizes.without(Cards.each(growing, 4)).only(growing - fined_melds(view.rules, melds))
    return laid - Melds.of(excess)


def without_going_out(view: View, laid: Melds) -> Melds:
    """As much of `laid` as leaves a discard and a card to keep. Goes out only if nothing else is legal."""
    while laid and not (view.after(laid).hand.size >= 2 and can_lay(view, laid)):
        melds = view.melds + laid
        # Hold back single cards first, then whole melds, and what finishes a canasta last.
        finishing = melds.canastas - view.melds.canastas
        spare = (laid.naturals.kinds & melds.sizes.at_least(4)) - laid.wilds.kinds - finishing
        if spare:
            laid -= lay(spare.lowest, 1)
        else:
            others = laid.ranks - finishing
            laid = laid.only(laid.ranks - others.otherwise(laid.ranks).subset(1))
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
    for rank in (
        laid.naturals.at_least(2) - laid.wilds.kinds - finishing - fined_melds(view.rules, after.melds)
    ):
        if pairs == 0:
            break
        kept = 2 if after.melds.sizes.count(rank) >= 5 else laid.naturals.count(rank)
        less = laid - lay(rank, kept)
        if (view.opened or less) and can_lay(view, less):
            laid, pairs = less, pairs - 1
    return laid
