"""Name cards and melds in English, for use in messages. For symbols such as `KKK2`, use `str`."""

import functools

from simcore.cards.kinds import NAMES, WILD_MELD, plural
from simcore.cards.melds import Melds
from simcore.cards.packed import THREES, Cards, Ranks
from simcore.messages.text import counted, listed


def cards_with_count(cards: Cards) -> str:
    """Return the cards and their number, such as `5 KKK (4 cards)`."""
    if not cards:
        return "no cards"
    return f"{cards} ({counted(cards.size, 'card')})"


def a_card(card: int) -> str:
    """Return the card's name with its article, such as `a king` or `an eight`."""
    name = NAMES[card]
    article = "an" if name.startswith(("a", "e")) else "a"
    return f"{article} {name}"


def meld_names(ranks: Ranks) -> str:
    """Return the names of the melds of these ranks, such as `kings and wilds`."""
    return listed("wilds" if rank == WILD_MELD else plural(rank) for rank in ranks)


@functools.lru_cache(maxsize=4096)
def melds_in_words(melds: Melds) -> str:
    """Return melds like `3 kings with a two, plus a joker on the nines`."""
    parts = []
    for rank in (*melds.ranks, *(THREES if melds.cards.only(THREES) or melds.cards.wilds else ()), WILD_MELD):
        meld = melds.only(Ranks.of(rank))
        naturals, wilds = cards_in_words(meld.naturals), cards_in_words(meld.cards - meld.naturals)
        if naturals:
            parts.append(f"{naturals} with {wilds}" if wilds else naturals)
        elif wilds:
            parts.append(f"{wilds} on the {'wilds' if rank == WILD_MELD else plural(rank)}")
    return ", plus ".join(parts) if melds.cards.wilds else listed(parts)


def cards_in_words(cards: Cards) -> str:
    """Return cards like `2 kings and a joker`."""
    return listed(
        a_card(card) if cards.count(card) == 1 else f"{cards.count(card)} {plural(card)}"
        for card in cards.kinds
    )
