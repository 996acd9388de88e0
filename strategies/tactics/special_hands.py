"""How near a hand is to one of the American special hands."""

from simcore.api import JOKER, NATURALS, NO_CARDS, THREES, TWO, Cards, Ranks, View, outline
from strategies.tactics.sevens_and_aces import SEVENS_AND_ACES

_SIZE = 14


def is_near(view: View, within: int) -> bool:
    """Whether a special hand can still be shown, and lacks at most so many cards."""
    return within > 0 and not view.opened and _SIZE - _nearest(view).size <= within


def spare_cards(view: View) -> Cards:
    """The cards that are no part of the nearest special hand."""
    return view.hand - _nearest(view)


def straight_distance(view: View) -> int:
    """The cards that a straight lacks, but for its three."""
    return max(_SIZE - 1 - _toward_straight(view.hand - view.hand.only(THREES)).size, 1)


@outline
def _nearest(view: View) -> Cards:
    """The most cards in the hand that belong to any one special hand."""
    rules, hand, best = view.rules, view.hand, NO_CARDS
    if rules.straight:
        best = _toward_straight(hand)
    if rules.pairs:
        best = _larger(best, _best_ranks(hand, NATURALS, 7, 2))
    if rules.wild_pairs:
        fixed = _wild_pair(hand, rules.wild_pairs_with_jokers) + hand.common(Cards.each(SEVENS_AND_ACES, 2))
        best = _larger(best, fixed + _best_ranks(hand, NATURALS - SEVENS_AND_ACES, 4, 2))
    if rules.garbage and rules.garbage_with_wilds:
        best = _larger(best, _wild_pair(hand, True) + _best_ranks(hand, NATURALS, 4, 3))
    elif rules.garbage:
        fours = _best_ranks(hand, NATURALS, 2, 4)
        best = _larger(best, fours + _best_ranks(hand, NATURALS - fours.kinds, 2, 3))
    return best


def _toward_straight(hand: Cards) -> Cards:
    return Cards.each(hand.kinds - THREES) + Cards.of(hand.only(THREES).kinds.lowest)


def _wild_pair(hand: Cards, jokers_serve: bool) -> Cards:
    return _larger(hand.common(Cards.of(TWO, 2)), hand.common(Cards.of(JOKER, 2 * jokers_serve)))


def _best_ranks(hand: Cards, among: Ranks, ranks: int, copies: int) -> Cards:
    """Up to `copies` cards each of the `ranks` ranks that are held most."""
    chosen = NO_CARDS
    for held in range(copies, 0, -1):
        more = ((hand.at_least(held) & among) - chosen.kinds).subset((1 << ranks - len(chosen.kinds)) - 1)
        chosen += Cards.each(more, held)
    return chosen


def _larger(first: Cards, second: Cards) -> Cards:
    return second if second.size > first.size else first
