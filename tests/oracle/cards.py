"""Cards, groups of cards, and their plain notation.

A card is its name, and a hand or a pile is a list of cards. A side's melds, and a batch of cards to lay,
are dicts from rank to a list of cards; the wild meld's rank is WILD.
"""

import re
from collections import Counter

from .verdicts import require

NATURALS = ("4", "5", "6", "7", "8", "9", "T", "J", "Q", "K", "A")
WILDS = ("2", "Jo")
THREES = ("3b", "3r")
WILD = "wild"

KINDS = (*NATURALS, *WILDS, *THREES)
POINTS = {"Jo": 50, "A": 20, "2": 20} | dict.fromkeys("KQJT98", 10) | dict.fromkeys("7654", 5) | {"3b": 5}


def whole_deck(rules):
    pack = [*NATURALS, "2"] * 4 + [*THREES] * 2 + ["Jo"] * rules["jokers_per_pack"]
    return pack * rules["packs"]


def points(cards):
    return sum(POINTS[card] for card in cards)


def count_naturals(cards):
    return sum(card in NATURALS for card in cards)


def count_wilds(cards):
    return sum(card in WILDS for card in cards)


def is_bonus_three(rules, card):
    return card == "3r" or (card == "3b" and rules["threes"] == "american")


def without(hand, cards):
    """The hand less these cards, all of which it must hold."""
    missing = Counter(cards) - Counter(hand)
    require(not missing, f"the hand lacks {' '.join(missing.elements())}")
    return list((Counter(hand) - Counter(cards)).elements())


def all_cards(groups):
    return [card for cards in groups.values() for card in cards]


def merged(groups, more):
    """Both sets of groups, joined rank by rank."""
    return {rank: groups.get(rank, []) + more.get(rank, []) for rank in groups | more}


def read_cards(text):
    """`KK2 Jo` is ["K", "K", "2", "Jo"]."""
    cards = re.findall(r"Jo|3b|3r|\S", text)
    if not set(cards) <= set(KINDS):
        raise ValueError(f"not plain card notation: {text!r}")
    return cards


def read_group(text):
    """The rank and the cards of `KKK2`, `K:2Jo` or `22Jo`."""
    name, _, rest = text.rpartition(":")
    cards = read_cards(rest)
    ranks = {card for card in read_cards(name) + cards if card not in WILDS}
    require(len(ranks) <= 1, f"{text} mixes ranks")
    return (ranks.pop() if ranks else WILD), cards


def read_groups(texts):
    """Groups by rank; those of one rank are merged."""
    groups = {}
    for text in texts:
        rank, cards = read_group(text)
        if cards:
            groups = merged(groups, {rank: cards})
    return groups
