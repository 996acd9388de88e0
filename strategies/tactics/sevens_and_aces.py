"""The fines of American Canasta: for sevens, pure aces and wilds left unfinished, or held in threes."""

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
# With a smaller stock than this, a meld that is fined when unfinished is not begun.
_TIME_TO_FINISH = 20


@inline
def crowded_ranks(view: View) -> Ranks:
    """Sevens or aces of which the player holds enough to be fined."""
    if view.rules.pure_sevens_and_aces and view.rules.held_pure:
        return view.hand.at_least(3) & SEVENS_AND_ACES
    return NO_RANKS


@inline
def hard_to_meld(view: View) -> Ranks:
    """One or two sevens, or aces once it is too late to give them a wild: they only clog the hand."""
    if not view.rules.pure_sevens_and_aces:
        return NO_RANKS
    return (SEVENS_AND_ACES if view.opened else Ranks.of(SEVEN)) - view.melds.ranks - view.hand.at_least(3)


@inline
def starts_fined_meld(view: View, laid: Melds) -> bool:
    """Whether laying this begins a meld of sevens or pure aces and leaves it unfinished."""
    return view.rules.pure_sevens_and_aces and bool(
        fined_melds(view.rules, view.melds + laid) - view.melds.ranks
    )


def _worth_starting(view: View, least: int) -> Ranks:
    """Sevens or aces with no meld yet, of which the player holds `least` and can still hope for seven."""
    ranks = (view.hand.at_least(least) & SEVENS_AND_ACES) - view.melds.ranks - view.closed_ranks
    if ranks and view.stock < _TIME_TO_FINISH:
        return ranks & view.hand.at_least(CANASTA_SIZE)
    return ranks & (view.hand + view.unseen).at_least(CANASTA_SIZE) if ranks else ranks


@inline
def surplus(view: View, kept: int, meld_from: int) -> Ranks:
    """Sevens or aces of which more are held than `kept`, and too few to meld."""
    if view.rules.pure_sevens_and_aces and view.rules.held_pure:
        return (view.hand.at_least(kept + 1) & SEVENS_AND_ACES) - _worth_starting(view, meld_from)
    return NO_RANKS


@inline
def filling_the_pile(view: View, most: int) -> Ranks:
    """Sevens or aces of which the pile has `most` already: whoever takes it could soon meld them."""
    return view.pile.at_least(most) & SEVENS_AND_ACES if view.rules.pure_sevens_and_aces else NO_RANKS


@inline
def take_risks_fine(view: View, laid: Melds, meld_from: int, late_stock: int) -> bool:
    """Whether a take starts a pure meld with too few, or brings sevens or aces too late to throw them."""
    return view.rules.pure_sevens_and_aces and _take_risks_fine(view, laid, meld_from, late_stock)


def _take_risks_fine(view: View, laid: Melds, meld_from: int, late_stock: int) -> bool:
    after = view.after_take(laid)
    if starts_fined_meld(view, laid):
        in_sight = after.hand + after.melds.naturals
        if view.top not in in_sight.at_least(meld_from) & (in_sight + view.unseen).at_least(CANASTA_SIZE):
            return True
    stuck = crowded_ranks(after) - after.melds.unfinished - _worth_starting(after, meld_from)
    return view.stock < late_stock and bool(stuck)


@inline
def bold_melds(view: View, pure_from: int, wilds_from: int) -> Melds:
    """The melds that are fined when unfinished, but that the hand has enough cards to begin or go on with."""
    rules, laid = view.rules, NOTHING
    if rules.pure_sevens_and_aces:
        laid = Melds.of(view.hand.common(Cards.each(_worth_starting(view, pure_from), CANASTA_SIZE)))
    begun, held = view.melds.wild_meld, view.hand.wilds
    if rules.wild_melds and begun < CANASTA_SIZE:
        has_time = view.stock >= _TIME_TO_FINISH or held >= CANASTA_SIZE
        if begun or (held >= wilds_from and has_time and held + view.unseen.wilds >= CANASTA_SIZE):
            laid += lay_wilds(WILD_MELD, min(held, CANASTA_SIZE - begun), view.hand)
    return laid


def with_bold_melds(view: View, laid: Melds, pure_from: int, wilds_from: int) -> Melds:
    return laid + bold_melds(view.after(laid), pure_from, wilds_from)


def can_clear_fine(view: View) -> bool:
    """Whether the side has a meld that is fined now, and that the cards not yet seen could finish."""
    melds, unseen = view.melds, view.unseen + view.known(view.partner)
    fined = fined_melds(view.rules, melds)
    if WILD_MELD in fined and melds.wild_meld + unseen.wilds >= CANASTA_SIZE:
        return True
    return bool(fined & (melds.naturals + unseen.only(fined & SEVENS_AND_ACES)).at_least(CANASTA_SIZE))
