"""Sets of cards and of ranks, each in one machine word. No other module knows the packing.

A `Cards` has a 4-bit count for each kind, which is enough for three packs. A `Ranks` has the lowest bit of
each member's count set.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from simcore.cards.kinds import ACE, BLACK_THREE, JOKER, NO_CARD, RED_THREE, SYMBOLS, TWO
from simcore.jit import Value, inline
from simcore.jit.intrinsics import (
    leading_zeros,
    popcount,
    trailing_zeros,
    when_interpreted,
    wrapping_mul,
    wrapping_sub,
)

MAX_COPIES = 15
_EVERY = 0x111_1111_1111_1111
_NATURAL = 0x111_1111_1111
_TOP_BITS = 8 * _EVERY
_EVEN = 0x0F0F_0F0F_0F0F_0F0F
_BYTES = 0x0101_0101_0101_0101
# Multiplies the counts of pairs of kinds, from fours and fives up, by 1, 1, 2, 2, 2 and 1, and sums them.
_FIFTHS = 0x0101_0202_0201_0000


@inline
def _place(card: int) -> int:
    if card < 0 or card > NO_CARD:
        raise ValueError("not a card")
    return 4 * int(card)


@inline
def _total(bits: int) -> int:
    return wrapping_mul((bits & _EVEN) + (bits >> 4 & _EVEN), _BYTES) >> 56 & 255


@dataclass(frozen=True, slots=True, repr=False)
class Ranks(Value):
    """A set of kinds of card. It has `|`, `&`, `-`, `in` and `len`, and loops from the lowest up."""

    _bits: int

    @staticmethod
    def of(card: int) -> "Ranks":
        return Ranks(1 << _place(card) & _EVERY)

    @property
    def lowest(self) -> int:
        """The first member in the order 4 to A, black three, two, joker; NO_CARD if there is none."""
        return trailing_zeros(self._bits | 1 << 60) >> 2

    @property
    def highest(self) -> int:
        return (63 - leading_zeros(self._bits)) >> 2 & 15

    @property
    def downward(self) -> "Downward":
        """For a loop from the highest down."""
        return Downward(self)

    def otherwise(self, other: "Ranks") -> "Ranks":
        """These, or if there are none, the others: `singles.otherwise(allowed).lowest`."""
        return Ranks(self._bits | other._bits * (self._bits == 0))

    def subset(self, number: int) -> "Ranks":
        """One of the `2 ** len(self)` subsets; the binary digits of `number` choose the members."""
        chosen, rest = 0, self._bits
        while number:
            chosen |= (rest & -rest) * (number & 1)
            rest &= rest - 1
            number >>= 1
        return Ranks(chosen)

    def __or__(self, other: "Ranks") -> "Ranks":
        return Ranks(self._bits | other._bits)

    def __and__(self, other: "Ranks") -> "Ranks":
        return Ranks(self._bits & other._bits)

    def __sub__(self, other: "Ranks") -> "Ranks":
        return Ranks(self._bits & ~other._bits)

    def __contains__(self, card: int) -> bool:
        return self._bits >> _place(card) & 1 != 0

    def __len__(self) -> int:
        return popcount(self._bits)

    def __bool__(self) -> bool:
        return self._bits != 0

    def _head(self) -> int:
        return self.lowest

    def _tail(self) -> "Ranks":
        return Ranks(self._bits & self._bits - 1)

    def __iter__(self) -> Iterator[int]:
        while self:
            yield self.lowest
            self = self._tail()

    def __repr__(self) -> str:
        return "{" + " ".join(SYMBOLS[card] for card in self) + "}"


@dataclass(frozen=True, slots=True)
class Downward(Value):
    _ranks: Ranks

    def __bool__(self) -> bool:
        return bool(self._ranks)

    def _head(self) -> int:
        return self._ranks.highest

    def _tail(self) -> "Downward":
        return Downward(self._ranks - Ranks.of(self._ranks.highest))

    def __iter__(self) -> Iterator[int]:
        return reversed(list(self._ranks))


@dataclass(frozen=True, slots=True, repr=False)
class Cards(Value):
    """Any number of cards, in no order. It has `+`, `-`, `in`, `len` and `for`; subtract only what is there."""

    _bits: int

    @staticmethod
    def of(card: int, copies: int = 1) -> "Cards":
        if copies < 0 or copies > 15:
            raise ValueError("the number of cards must be from 0 to 15")
        return Cards((1 << _place(card) & _EVERY) * int(copies))

    @staticmethod
    def each(ranks: Ranks, copies: int = 1) -> "Cards":
        """So many copies of each of these ranks."""
        if when_interpreted(int(copies) & ~MAX_COPIES):
            raise ValueError("the number of cards must be from 0 to 15")
        return Cards(ranks._bits * (int(copies) & 15))

    def count(self, card: int) -> int:
        return self._bits >> _place(card) & 15

    def wide_count(self, card: int) -> int:
        """For a count that may pass 15, and has been given the next kind's room too."""
        return self._bits >> _place(card) & 255

    @property
    def size(self) -> int:
        return _total(self._bits)

    @property
    def wilds(self) -> int:
        """How many twos and jokers."""
        return self.count(TWO) + self.count(JOKER)

    @property
    def points(self) -> int:
        fifths = wrapping_mul((self._bits & _EVEN) + (self._bits >> 4 & _EVEN), _FIFTHS) >> 56 & 255
        return 5 * (fifths + 3 * self.count(ACE) + 4 * self.count(TWO) + 10 * self.count(JOKER))

    @property
    def _are_several(self) -> bool:
        """Whether `size` is two or more, found sooner."""
        return self._bits & (self._bits - 1 | ~_EVERY) != 0

    @property
    def kinds(self) -> Ranks:
        """Every kind that is here, wilds and threes included."""
        halves = self._bits | self._bits >> 2
        return Ranks((halves | halves >> 1) & _EVERY)

    @inline
    def at_least(self, copies: int) -> Ranks:
        """The natural ranks of which there are this many or more."""
        wanted = min(max(int(copies), 0), 16)
        if wanted == 1:
            return self.kinds & NATURALS
        low, high = self._bits & 7 * _NATURAL, self._bits >> 3
        if wanted <= 8:
            return Ranks(((low + (8 - wanted) * _NATURAL) >> 3 | high) & _NATURAL)
        return Ranks((low + (16 - wanted) * _NATURAL) >> 3 & high & _NATURAL)

    @inline
    def exactly(self, copies: int) -> Ranks:
        """The natural ranks of which there are just this many."""
        return self.at_least(copies) - self.at_least(copies + 1)

    def only(self, ranks: Ranks) -> "Cards":
        """The cards of these kinds."""
        return Cards(self._bits & 15 * ranks._bits)

    def holds(self, other: "Cards") -> bool:
        """Whether every card of `other` is here."""
        borrows = self._bits ^ other._bits ^ wrapping_sub(self._bits, other._bits)
        return (borrows & _EVERY << 4) | other._bits >> 60 == 0

    def without(self, other: "Cards") -> "Cards":
        """What remains when those of `other` that are here are taken away."""
        a, b = self._bits, other._bits
        difference = ((a | _TOP_BITS) - (b & 7 * _EVERY)) ^ ((a ^ ~b) & _TOP_BITS)
        short = ((~a & b) | (~(a ^ b) & difference)) >> 3 & _EVERY
        return Cards(difference & ~(15 * short))

    def common(self, other: "Cards") -> "Cards":
        """Of each kind, the smaller number."""
        return self - self.without(other)

    def __add__(self, other: "Cards") -> "Cards":
        total = self._bits + other._bits
        # A bit of the sum that differs from the XOR of the two is a carry. One into a count's lowest bit has come
        # from the count below.
        if when_interpreted((total ^ self._bits ^ other._bits) & _EVERY << 4):
            raise OverflowError("Cards can hold at most 15 of a kind")
        return Cards(total)

    def _add_wide(self, other: "Cards") -> "Cards":
        """Add, letting a count that passes 15 run on into the next kind's room. See `wide_count`."""
        return Cards(self._bits + other._bits)

    def __sub__(self, other: "Cards") -> "Cards":
        return Cards(self._bits - other._bits)

    def __contains__(self, card: int) -> bool:
        return self.count(card) != 0

    def __bool__(self) -> bool:
        return self._bits != 0

    def __len__(self) -> int:
        return self.size

    def _head(self) -> int:
        return self.kinds.lowest

    def _tail(self) -> "Cards":
        return Cards((self._bits & 15 * _EVERY) - Cards.of(self._head())._bits)

    def __iter__(self) -> Iterator[int]:
        return (card for card in self.kinds for _ in range(self.count(card)))

    def __repr__(self) -> str:
        order = (*range(ACE + 1), BLACK_THREE, RED_THREE, TWO, JOKER)
        return " ".join(SYMBOLS[card] * self.count(card) for card in order if card in self)


NO_CARDS = Cards(0)
NO_RANKS = Ranks(0)
NATURALS = Ranks(_NATURAL)
WILDS = Ranks.of(TWO) | Ranks.of(JOKER)
THREES = Ranks.of(BLACK_THREE) | Ranks.of(RED_THREE)
