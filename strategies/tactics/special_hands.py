"""Tactics that measure how near a hand is to one of the American special hands.

A special hand is fourteen cards in a set pattern: a straight, pairs, pairs with wilds, "garbage", or one
that the rules list in `more_specials`.
"""

from simcore.api import (
    JOKER,
    NO_CARDS,
    THREES,
    Cards,
    SpecialPattern,
    View,
    inline,
    toward_special_hand,
    toward_straight,
)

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
    cards = toward_special_hand(view)
    return cards if cards.size >= needed else NO_CARDS


@inline
def _most_toward_any(view: View) -> int:
    """Return a number that the size of `toward_special_hand` cannot pass. It is much quicker to work out."""
    hand = view.hand
    ranks = len(hand.at_least(1))
    pairs = len(hand.at_least(2))
    triples = len(hand.at_least(3))
    wild_pair = min(hand.wilds, 2)
    straight_cards = len(hand.kinds)
    toward_pairs = min(ranks, 7) + min(pairs, 7)
    toward_wild_pairs = min(ranks, 6) + min(pairs, 6) + wild_pair
    # Garbage has four ranks, and either a fourth card in two of them or a pair of wilds.
    toward_garbage = min(ranks, 4) + min(pairs, 4) + min(triples, 4) + 2
    most = max(straight_cards, toward_pairs, toward_wild_pairs, toward_garbage)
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
    return view.hand - toward_special_hand(view)


def straight_distance(view: View) -> int:
    """Return how many cards the hand lacks for a straight, not counting the three. It is at least 1."""
    if JOKER not in view.rules.deck:
        return _SPECIAL_HAND_SIZE
    without_threes = view.hand - view.hand.only(THREES)
    return max(_SPECIAL_HAND_SIZE - 1 - toward_straight(without_threes).size, 1)
