"""Tactics that measure how near a hand is to one of the American special hands.

A special hand is fourteen cards in a set pattern: a straight, pairs, pairs with wilds, "garbage", or one
that the rules list in `more_specials`.
"""

from simcore.api import (
    JOKER,
    NATURALS,
    NO_CARDS,
    THREES,
    TWO,
    WILDS,
    Cards,
    Ranks,
    SpecialPattern,
    View,
    inline,
    outline,
)
from strategies.tactics.sevens_and_aces import SEVENS_AND_ACES

_SPECIAL_HAND_SIZE = 14


def is_near(view: View, within: int) -> bool:
    """Return whether a special hand can still be shown, and the hand lacks at most `within` of its cards."""
    return bool(toward_near_hand(view, within))


@inline
def toward_near_hand(view: View, within: int) -> Cards:
    """Return the cards in hand that belong to the nearest special hand if `is_near`, and else no cards."""
    needed = _SPECIAL_HAND_SIZE - within
    if within <= 0 or view.opened or _most_toward_any(view) < needed:
        return NO_CARDS
    cards = _toward_nearest(view)
    return cards if cards.size >= needed else NO_CARDS


@inline
def _most_toward_any(view: View) -> int:
    """Return a number that the size of `_toward_nearest` cannot pass. It is much quicker to work out."""
    hand = view.hand
    ranks = len(hand.at_least(1))
    pairs = len(hand.at_least(2))
    triples = len(hand.at_least(3))
    wild_pair = min(hand.wilds, 2)
    toward_straight = len(hand.kinds)
    toward_pairs = min(ranks, 7) + min(pairs, 7)
    toward_wild_pairs = min(ranks, 6) + min(pairs, 6) + wild_pair
    # Garbage has four ranks, and either a fourth card in two of them or a pair of wilds.
    toward_garbage = min(ranks, 4) + min(pairs, 4) + min(triples, 4) + 2
    most = max(toward_straight, toward_pairs, toward_wild_pairs, toward_garbage)
    for index in range(view.rules.special_pattern_count):
        # At least one card is lost for each kind that the pattern has no group for.
        kinds_left_out = len(hand.kinds) - _most_kinds(view.rules.special_patterns[index])
        most = max(most, hand.size - kinds_left_out)
    return most


@inline
def _most_kinds(pattern: SpecialPattern) -> int:
    """Return the most kinds of card that a hand of this pattern can hold. Twos and jokers may share a group."""
    groups = pattern.natural_groups + pattern.like_wild_groups + pattern.either_groups
    return len(pattern.named_cards.kinds) + groups.size + 2 * pattern.any_wild_groups.size


def spare_cards(view: View) -> Cards:
    """Return the cards in hand that are no part of the nearest special hand."""
    return view.hand - _toward_nearest(view)


def straight_distance(view: View) -> int:
    """Return how many cards the hand lacks for a straight, not counting the three. It is at least 1."""
    if JOKER not in view.rules.deck:
        return _SPECIAL_HAND_SIZE
    without_threes = view.hand - view.hand.only(THREES)
    return max(_SPECIAL_HAND_SIZE - 1 - _toward_straight(without_threes).size, 1)


@outline
def _toward_nearest(view: View) -> Cards:
    """Return the largest part of the hand that belongs to any one special hand."""
    rules = view.rules
    hand = view.hand
    best = NO_CARDS
    if rules.straight and JOKER in rules.deck:
        best = _toward_straight(hand)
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


def _toward_straight(hand: Cards) -> Cards:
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
