"""Write the cards and the melds of a position. Most are as in the position before, so the latest are kept."""

import functools

from simcore.cards.melds import Melds, groups
from simcore.cards.packed import Cards


@functools.lru_cache(maxsize=1024)
def cards_text(cards: Cards) -> str:
    return str(cards)


@functools.lru_cache(maxsize=256)
def meld_texts(melds: Melds) -> tuple[str, ...]:
    return tuple(groups(melds))
