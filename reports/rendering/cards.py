"""Pictures of cards, as rows of labelled groups. The page draws them in CSS, and the terminal leaves them out."""

from collections.abc import Sequence
from typing import NamedTuple

from simcore.cards.kinds import NAMES, SYMBOLS

UNKNOWN = "?"


class Face(NamedTuple):
    """What is printed on a card."""

    corner: str
    name: str
    """What a screen reader says. A number is in figures, as in the corner, so that voice control finds the card."""
    style: str = ""
    """Its classes in `cards.css`."""
    suits: Sequence[str] = ("spades", "hearts", "clubs", "diamonds")
    """The suits that its copies have, in turn."""


class CardGroup(NamedTuple):
    """Cards that lie together, such as a meld, after an optional caption."""

    caption: str
    cards: Sequence[str] = ()
    """The symbol of each card, or UNKNOWN for one that lies face down."""
    copies: int = 1
    """How many cards the first of them stands for."""
    label: str = ""
    """A word to follow the cards, such as "canasta"."""


class CardRow(NamedTuple):
    label: str
    groups: Sequence[CardGroup]
    note: str = ""


FACES = {
    **{
        symbol: Face(symbol, symbol if symbol.isdigit() else name, name)
        for symbol, name in zip(SYMBOLS, NAMES, strict=True)
    },
    "T": Face("10", "10", "ten"),
    "2": Face("2", "2", "wild"),
    "Jo": Face("★", "joker", "wild joker", [""]),
    "3b": Face("3", "black 3", suits=("spades", "clubs")),
    "3r": Face("3", "red 3", suits=("hearts", "diamonds")),
    UNKNOWN: Face("", "an unknown card", "back", [""]),
}
