"""The fifteen kinds of card, with their names and points.

Suits never matter in Canasta, so a card is just the number of its kind. The naturals come first, from the
four up, so `card <= ACE` tests for a natural. Every table below is indexed by that number.
"""

import math

FOUR, FIVE, SIX, SEVEN, EIGHT, NINE, TEN, JACK, QUEEN, KING, ACE = range(11)
BLACK_THREE, TWO, JOKER, RED_THREE = range(11, 15)
NO_CARD = 15

# A meld is known by its rank. The meld that holds only wilds has no rank, so it uses this number.
WILD_MELD = TWO

SYMBOLS = ("4", "5", "6", "7", "8", "9", "T", "J", "Q", "K", "A", "3b", "2", "Jo", "3r")
NAMES = (
    *("four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace"),
    *("black three", "two", "joker", "red three"),
)
CANASTA_SIZE = 7

POINTS = (5, 5, 5, 5, 10, 10, 10, 10, 10, 10, 20, 5, 20, 50, 0)
"""The card points of each kind. All other code derives its constants from this table."""

# Every card is worth a whole number of units of 5 points, and that number fits in one hexadecimal digit.
POINT_UNIT = math.gcd(*POINTS)
POINT_UNITS = tuple(points // POINT_UNIT for points in POINTS)

# POINT_UNITS as one word, in which digit number `card` belongs to that card. Compiled code can read a digit
# with a shift and a mask, and so needs no branch.
_PACKED_UNITS = sum(units << (4 * card) for card, units in enumerate(POINT_UNITS))


def card_points(card: int) -> int:
    """Return a card's points.

    A joker is 50; an ace or a two 20; king to eight 10; seven to four, or a black three, 5; a red three 0.
    """
    shift = 4 * (card & 15)
    return POINT_UNIT * ((_PACKED_UNITS >> shift) & 15)


def copies_in_a_pack(card: int, jokers: int) -> int:
    """Return how many cards of this kind there are in a pack that has this many jokers."""
    return {BLACK_THREE: 2, RED_THREE: 2, JOKER: jokers}.get(card, 4)


def plural(card: int) -> str:
    """Return the name for several cards of this kind, such as "kings"."""
    return "sixes" if card == SIX else f"{NAMES[card]}s"
