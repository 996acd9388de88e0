"""Cards and moves as text. The plain notation of cards and melds is their `str`."""

from simcore.cards.kinds import NAMES, WILD_MELD, plural
from simcore.cards.packed import Cards, Ranks
from simcore.text import counted, listed


def with_count(cards: Cards) -> str:
    return f"{cards} ({counted(cards.size, 'card')})" if cards else "no cards"


def a_card(card: int) -> str:
    return f"{'an' if NAMES[card][0] in 'ae' else 'a'} {NAMES[card]}"


def meld_names(ranks: Ranks) -> str:
    """`kings and wilds`."""
    return listed("wilds" if rank == WILD_MELD else plural(rank) for rank in ranks)
