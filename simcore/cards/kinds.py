"""The fifteen kinds of card. Suits never matter, so a card is a small int."""

FOUR, FIVE, SIX, SEVEN, EIGHT, NINE, TEN, JACK, QUEEN, KING, ACE = range(11)
BLACK_THREE, TWO, JOKER, RED_THREE = range(11, 15)
NO_CARD = 15

# Melds are named by their rank; the meld of wilds alone goes by this name.
WILD_MELD = TWO

SYMBOLS = ("4", "5", "6", "7", "8", "9", "T", "J", "Q", "K", "A", "3b", "2", "Jo", "3r")
NAMES = (
    *("four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace"),
    *("black three", "two", "joker", "red three"),
)
COPIES_IN_A_PACK = (4,) * 11 + (2, 4, 2, 2)
CANASTA_SIZE = 7

POINTS = (5, 5, 5, 5, 10, 10, 10, 10, 10, 10, 20, 5, 20, 50, 0)

# The same table in one word, which compiled code reads without a branch.
_FIFTHS = sum(points // 5 << 4 * card for card, points in enumerate(POINTS))


def card_points(card: int) -> int:
    """Joker 50; ace and two 20; king to eight 10; seven to four and a black three 5; a red three nothing."""
    return 5 * (_FIFTHS >> 4 * (card & 15) & 15)


def plural(card: int) -> str:
    return "sixes" if card == SIX else f"{NAMES[card]}s"
