"""Name cards and melds in English, for use in messages. For symbols such as `KKK2`, use `str`."""

from simcore.cards.kinds import NAMES, WILD_MELD, plural
from simcore.cards.packed import Cards, Ranks
from simcore.text import counted, listed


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
