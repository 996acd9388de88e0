"""Tactics for avoiding the fines of American Canasta.

Under those rules a side is fined at the end of a deal for an unfinished meld of sevens, of aces with no wild
("pure" aces) or of wilds. It is also fined for a hand that still holds three or more sevens, or aces.
"""

from simcore.api import (
    ACE,
    CANASTA_SIZE,
    NO_RANKS,
    NOTHING,
    SEVEN,
    WILD_MELD,
    Cards,
    Melds,
    Ranks,
    View,
    fined_melds,
    inline,
    lay_wilds,
)

SEVENS_AND_ACES = Ranks.of(SEVEN) | Ranks.of(ACE)
# With fewer cards than this in the stock, it is too late to begin a meld that is fined when unfinished.
_STOCK_TO_FINISH = 20


@inline
def crowded_ranks(view: View) -> Ranks:
    """Return those of sevens and aces of which the player holds enough to be fined."""
    if view.rules.pure_sevens_and_aces and view.rules.held_pure:
        return view.hand.at_least(3) & SEVENS_AND_ACES
    return NO_RANKS


@inline
def hard_to_meld(view: View) -> Ranks:
    """Return the ranks that only clog the hand: those that can take no wild, with no meld and no set held.

    Sevens never take a wild, and aces take one only in the opening.
    """
    if not view.rules.pure_sevens_and_aces:
        return NO_RANKS
    takes_no_wild = SEVENS_AND_ACES if view.opened else Ranks.of(SEVEN)
    return takes_no_wild - view.melds.ranks - view.hand.at_least(3)


@inline
def starts_fined_meld(view: View, laid: Melds) -> bool:
    """Return whether laying these cards begins a meld of sevens or pure aces, and leaves it unfinished."""
    if not view.rules.pure_sevens_and_aces:
        return False
    return bool(fined_melds(view.rules, view.melds + laid) - view.melds.ranks)


@inline
def _worth_starting(view: View, least: int) -> Ranks:
    """Return the unmelded sevens or aces of which the player holds `least` and can still hope for seven."""
    ranks = (view.hand.at_least(least) & SEVENS_AND_ACES) - view.melds.ranks - view.closed_ranks
    if not ranks:
        return NO_RANKS
    if view.stock < _STOCK_TO_FINISH:
        return ranks & view.hand.at_least(CANASTA_SIZE)
    return ranks & (view.hand + view.unseen).at_least(CANASTA_SIZE)


@inline
def surplus(view: View, kept: int, meld_from: int) -> Ranks:
    """Return the sevens or aces to discard: the player holds more than `kept`, and will not meld them.

    He would start their meld with `meld_from` cards.
    """
    if view.rules.pure_sevens_and_aces and view.rules.held_pure:
        return (view.hand.at_least(kept + 1) & SEVENS_AND_ACES) - _worth_starting(view, meld_from)
    return NO_RANKS


@inline
def filling_the_pile(view: View, most: int) -> Ranks:
    """Return the sevens or aces of which the pile has `most` already, so its taker could soon meld them."""
    return view.pile.at_least(most) & SEVENS_AND_ACES if view.rules.pure_sevens_and_aces else NO_RANKS


@inline
def take_risks_fine(view: View, laid: Melds, meld_from: int, late_stock: int) -> bool:
    """Return whether taking the pile with these cards is likely to end in a fine.

    It is if it starts a pure meld with fewer than `meld_from` cards at hand, or one that cannot be finished.
    It also is if it crowds the hand with sevens or aces when the stock has fewer than `late_stock` cards.
    """
    # Only this test is inlined, so that games without the fines pay for nothing more.
    return view.rules.pure_sevens_and_aces and _take_risks_fine(view, laid, meld_from, late_stock)


def _take_risks_fine(view: View, laid: Melds, meld_from: int, late_stock: int) -> bool:
    after = view.after_take(laid)
    if starts_fined_meld(view, laid):
        at_hand = after.hand + after.melds.naturals
        promising = at_hand.at_least(meld_from) & (at_hand + view.unseen).at_least(CANASTA_SIZE)
        if view.top not in promising:
            return True
    stuck = crowded_ranks(after) - after.melds.unfinished - _worth_starting(after, meld_from)
    return view.stock < late_stock and bool(stuck)


@inline
def bold_melds(view: View, pure_from: int, wilds_from: int) -> Melds:
    """Return the cards for those melds that risk a fine, but that the hand is strong enough to attempt.

    It takes `pure_from` sevens or aces to begin their meld, and `wilds_from` wilds to begin a wild meld. A
    wild meld that is already begun gets every wild that it needs.
    """
    rules = view.rules
    laid = NOTHING
    pure_ranks = _worth_starting(view, pure_from) if rules.pure_sevens_and_aces else NO_RANKS
    if pure_ranks:
        laid = Melds.of(view.hand.common(Cards.each(pure_ranks, CANASTA_SIZE)))
    melded = view.melds.wild_meld
    held = view.hand.wilds
    if rules.wild_melds and melded < CANASTA_SIZE:
        has_time = view.stock >= _STOCK_TO_FINISH or held >= CANASTA_SIZE
        if melded or (held >= wilds_from and has_time and held + view.unseen.wilds >= CANASTA_SIZE):
            laid += lay_wilds(WILD_MELD, min(held, CANASTA_SIZE - melded), view.hand)
    return laid


@inline
def with_bold_melds(view: View, laid: Melds, pure_from: int, wilds_from: int) -> Melds:
    """Return `laid` with the `bold_melds` of the cards that it leaves in hand."""
    return laid + bold_melds(view.after(laid), pure_from, wilds_from)


def can_clear_fine(view: View) -> bool:
    """Return whether the side has a meld that would be fined now, and that it may yet finish.

    The cards to finish it must be unseen, or known to be with the partner.
    """
    melds = view.melds
    available = view.unseen + view.known(view.partner)
    fined = fined_melds(view.rules, melds)
    if WILD_MELD in fined and melds.wild_meld + available.wilds >= CANASTA_SIZE:
        return True
    attainable = melds.naturals + available.only(fined & SEVENS_AND_ACES)
    return bool(fined & attainable.at_least(CANASTA_SIZE))
