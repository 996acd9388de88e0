"""Find the part of a hand that counts toward the nearest of the American special hands."""

from simcore.cards.kinds import JOKER, TWO
from simcore.cards.packed import NATURALS, NO_CARDS, THREES, WILDS, Cards, Ranks
from simcore.engine.special_patterns import SpecialPattern
from simcore.engine.table_rules import SEVENS_AND_ACES
from simcore.engine.view import View
from simcore.jit import inline, outline


@outline
def toward_special_hand(view: View) -> Cards:
    """Return the largest part of the hand that belongs to any one special hand."""
    rules = view.rules
    hand = view.hand
    best = NO_CARDS
    if rules.straight and JOKER in rules.deck:
        best = toward_straight(hand)
    if rules.pairs:
        best = _larger(best, _best_groups(hand, NATURALS, groups=7, size=2))
    if rules.wild_pairs:
        wilds = _toward_wild_pair(hand, rules.wild_pairs_with_jokers)
        sevens_and_aces = hand.common(Cards.each(SEVENS_AND_ACES, 2))
        other_pairs = _best_groups(hand, NATURALS - SEVENS_AND_ACES, groups=4, size=2)
        best = _larger(best, wilds + sevens_and_aces + other_pairs)
    if rules.garbage and rules.garbage_with_wilds:
        triples = _best_groups(hand, NATURALS, groups=4, size=3)
        best = _larger(best, _toward_wild_pair(hand, jokers_count=True) + triples)
    elif rules.garbage:
        quadruples = _best_groups(hand, NATURALS, groups=2, size=4)
        triples = _best_groups(hand, NATURALS - quadruples.kinds, groups=2, size=3)
        best = _larger(best, quadruples + triples)
    for index in range(rules.special_pattern_count):
        best = _larger(best, _toward_pattern(hand, rules.special_patterns[index]))
    return best


def _toward_pattern(hand: Cards, pattern: SpecialPattern) -> Cards:
    """Return the cards of the hand that count toward a hand of `more_specials`.

    Each group in turn takes the kind of which most is left, starting with the groups that have least choice.
    """
    chosen = hand.common(pattern.named_cards)
    free_kinds = (NATURALS | WILDS) - pattern.named_cards.kinds
    chosen += _fill_groups(hand.only(free_kinds & WILDS), pattern.like_wild_groups)
    for size in pattern.any_wild_groups:
        wilds = hand.only((free_kinds & WILDS) - chosen.kinds)
        jokers = min(wilds.count(JOKER), size)
        chosen += Cards.of(JOKER, jokers) + Cards.of(TWO, min(wilds.count(TWO), size - jokers))
    chosen += _fill_groups(hand.only(free_kinds & NATURALS), pattern.natural_groups)
    return chosen + _fill_groups(hand.only(free_kinds - chosen.kinds), pattern.either_groups)


@inline
def _fill_groups(cards: Cards, sizes: Cards) -> Cards:
    """Return those of the cards that fill groups of these sizes best, with one kind in each group."""
    chosen = NO_CARDS
    while sizes and cards:
        size = sizes.kinds.highest
        kind = _most_held(cards)
        chosen += Cards.of(kind, min(cards.count(kind), size))
        cards -= cards.only(Ranks.of(kind))
        sizes -= Cards.of(size)
    return chosen


@inline
def _most_held(cards: Cards) -> int:
    """Return the kind of which there are most cards. Of several, it is a wild or else the highest."""
    kinds = cards.kinds
    while True:
        cards -= Cards.each(kinds)  # With one card of each kind gone, the kinds that are left had more.
        if not cards:
            return kinds.highest
        kinds = cards.kinds


def toward_straight(hand: Cards) -> Cards:
    """Return one card of each kind in the hand, with at most one three of either colour."""
    return Cards.each(hand.kinds - THREES) + Cards.of(hand.only(THREES).kinds.lowest)


def _toward_wild_pair(hand: Cards, jokers_count: bool) -> Cards:
    """Return up to two twos, or up to two jokers if they count and there are more of them."""
    twos = hand.common(Cards.of(TWO, 2))
    jokers = hand.common(Cards.of(JOKER, 2)) if jokers_count else NO_CARDS
    return _larger(twos, jokers)


def _best_groups(hand: Cards, among: Ranks, groups: int, size: int) -> Cards:
    """Return up to `size` cards of each of the ranks that are held most, in up to `groups` ranks."""
    chosen = NO_CARDS
    for held in range(size, 0, -1):
        candidates = (hand.at_least(held) & among) - chosen.kinds
        wanted = groups - len(chosen.kinds)
        # `subset` picks members by binary digits, so (1 << 3) - 1 = 0b111 picks the first three.
        chosen += Cards.each(candidates.subset((1 << wanted) - 1), held)
    return chosen


def _larger(first: Cards, second: Cards) -> Cards:
    return second if second.size > first.size else first
