"""`Cards`, a collection of cards, and `Ranks`, a set of kinds of card. Each is packed into a 64-bit word.

Read the word in hexadecimal, and there is one digit (four bits) for each kind, with the fours at the right.
In a `Cards` the digit is a count from 0 to 15, which is enough for Canasta. In a `Ranks` it is 1 or 0:

    kind                   (unused) 3r Jo  2 3b  A  K  Q  J  T  9  8  7  6  5  4
    Cards: 4 4 K K K Jo        0     0  1  0  0  0  3  0  0  0  0  0  0  0  0  2
    Ranks: {4 K Jo}            0     0  1  0  0  0  1  0  0  0  0  0  0  0  0  1

So one machine instruction works on all kinds at once, a technique known as SWAR (SIMD within a register).
Adding two words joins two hands. Multiplying a `Ranks` by n gives n cards of each member, and multiplying it
by 15 gives a mask for the members' digits.

Hand and Foot has up to 32 cards of a kind. It is played by wide programs (see `simcore.jit.width`), in which a `Cards`
has a second word, with each count's second hexadecimal digit. So 20 kings are a 4 in the first word and a 1 in the
second.

Only this module reads or writes the bits.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from simcore.cards.kinds import (
    ACE,
    BLACK_THREE,
    JOKER,
    NO_CARD,
    POINT_UNIT,
    POINT_UNITS,
    RED_THREE,
    SYMBOLS,
    TWO,
)
from simcore.jit import WIDE, Value, checked_for_users, inline, lanes, wide_field
from simcore.jit.intrinsics import leading_zeros, popcount, trailing_zeros, wrapping_mul, wrapping_sub
from simcore.jit.width import WIDE_LIMITS

ONE_DIGIT = 15
"""The most cards of a kind that a narrow program can count."""
MAX_COPIES = 255

_ONES = 0x111_1111_1111_1111  # A 1 in the digit of every kind.
_NATURAL_ONES = 0x111_1111_1111  # A 1 in the digit of every natural rank.
_TOP_BITS = 8 * _ONES  # The highest bit of every kind's digit.
_LOW_BITS = 7 * _ONES  # The other three bits.
_CARRY_BITS = _ONES << 4  # The bits at which a carry or a borrow arrives from the digit below.
_UNUSED_SHIFT = 4 * NO_CARD  # Where the unused digit starts.
_LOW_DIGIT_OF_BYTES = 0x0F0F_0F0F_0F0F_0F0F
_FIRST_SIX_DIGITS = 0xFF_FFFF


def _multiplier(weights: list[int]) -> int:
    """Return the multiplier with which `_weighted_sum` gives these weights to the eight pairs of kinds."""
    return int.from_bytes(bytes(weights), "big")


# A byte holds a pair of kinds: (4, 5), (6, 7) ... (A, 3b), (2, Jo), (3r). `Cards.points` weighs each pair by
# the point units of its cheaper kind, and then adds what that leaves out. The pairs from the two up get no
# weight, because with them the sum for three packs would not fit in a byte.
_PAIR_UNITS = [min(POINT_UNITS[card : card + 2]) if card < TWO else 0 for card in range(0, NO_CARD, 2)]
_EXTRA_UNITS = {card: units - _PAIR_UNITS[card // 2] for card, units in enumerate(POINT_UNITS)}
_ACE_EXTRA = _EXTRA_UNITS.pop(ACE)
_TWO_EXTRA = _EXTRA_UNITS.pop(TWO)
_JOKER_EXTRA = _EXTRA_UNITS.pop(JOKER)
assert not any(_EXTRA_UNITS.values()), "Cards.points needs a term for each kind that has extra units"

_POINTS_MULTIPLIER = _multiplier(_PAIR_UNITS)
_SIZE_MULTIPLIER = _multiplier([1] * 8)


@inline
def _shift(card: int) -> int:
    """Return the position of the lowest bit of a card's digit. NO_CARD has the unused digit."""
    if card < 0 or card > NO_CARD:
        raise ValueError("not a card")
    return 4 * int(card)


@inline
def _weighted_sum(bits: int, multiplier: int) -> int:
    """Return the sum of all counts, each times the weight of its pair of kinds. It must be below 256."""
    # Add the two digits of each byte: 0x23 becomes 0x05.
    pair_counts = (bits & _LOW_DIGIT_OF_BYTES) + ((bits >> 4) & _LOW_DIGIT_OF_BYTES)
    # As in long multiplication, the product's top byte is the sum of byte i of one factor times byte 7 - i
    # of the other. That is why the multiplier holds the weights in reverse order.
    return (wrapping_mul(pair_counts, multiplier) >> 56) & 255


@inline
def _points(bits: int) -> int:
    """Return the points of the cards that one word counts. Those below the ace must be worth at most 1,275."""
    units = _weighted_sum(bits, _POINTS_MULTIPLIER)
    units += _ACE_EXTRA * ((bits >> 4 * ACE) & 15)
    units += _TWO_EXTRA * ((bits >> 4 * TWO) & 15)
    units += _JOKER_EXTRA * ((bits >> 4 * JOKER) & 15)
    return POINT_UNIT * units


@inline
def _nonzero_digits(bits: int) -> int:
    # Two shifts OR the four bits of each digit into its lowest bit.
    folded = bits | (bits >> 2)
    return (folded | (folded >> 1)) & _ONES


@inline
def _digits_at_least(bits: int, wanted: int) -> int:
    """Return a 1 for each natural rank whose digit is `wanted` or more. `wanted` is from 0 to 16."""
    # Split each count into its top bit, worth 8, and a remainder from 0 to 7. Adding 8 - n to a remainder
    # sets the digit's top bit just when the remainder is n or more, and never carries into the next
    # digit. For n = 3, a remainder of 2 gives 0b0111, and one of 3 gives 0b1000.
    remainders = bits & (7 * _NATURAL_ONES)
    has_eight = bits >> 3
    if wanted <= 8:
        reaches_wanted = (remainders + (8 - wanted) * _NATURAL_ONES) >> 3
        return (reaches_wanted | has_eight) & _NATURAL_ONES
    reaches_rest = (remainders + (16 - wanted) * _NATURAL_ONES) >> 3  # Here n is `wanted - 8`.
    return reaches_rest & has_eight & _NATURAL_ONES


@inline
def _digit_differences(ours: int, theirs: int) -> tuple[int, int]:
    """Subtract each digit by itself, modulo 16. Return the differences, and a 1 for each digit that went below 0."""
    # With our top bits set and theirs cleared, no digit needs to borrow from its neighbour. The XOR then puts the
    # top bits right.
    low_difference = (ours | _TOP_BITS) - (theirs & _LOW_BITS)
    difference = low_difference ^ ((ours ^ ~theirs) & _TOP_BITS)
    # A digit went below 0 if only they have its top bit, or if the top bits agree and the difference has it.
    borrows = (~ours & theirs) | (~(ours ^ theirs) & difference)
    return difference, (borrows >> 3) & _ONES


@inline
def _borrows(ours: int, theirs: int) -> int:
    """Return 0 only if each of our digits is at least as large as theirs."""
    # A difference equals the XOR of its operands except at the bits from which it borrowed. One digit
    # borrows from the next only if we have too few of some kind.
    borrows = ours ^ theirs ^ wrapping_sub(ours, theirs)
    # The unused digit is not 0 if theirs came from subtracting cards that were not there.
    return (borrows & _CARRY_BITS) | (theirs >> _UNUSED_SHIFT)


@inline
def _refuse_too_many_copies(ranks: "Ranks", copies: int = 1) -> None:
    if copies < 0 or copies > (MAX_COPIES if WIDE_LIMITS else ONE_DIGIT):
        raise ValueError("the number of cards must be from 0 to 15, or to 255 in Hand and Foot")


def refuse_overflow(cards: "Cards", other: "Cards") -> None:
    """Raise an error if the two together have more cards of a kind than a `Cards` can count."""
    if WIDE_LIMITS:
        has_overflowed = not (cards + other).holds(cards)
    else:
        # A sum equals the XOR of its operands except at the bits into which it carried. One digit carries into the
        # next only if its count has passed 15.
        has_overflowed = ((cards._bits + other._bits) ^ cards._bits ^ other._bits) & _CARRY_BITS != 0
    if has_overflowed:
        raise OverflowError("Cards can hold at most 15 of a kind, or 255 in Hand and Foot")


def refuse_missing_cards(cards: "Cards", other: "Cards") -> None:
    """Raise an error unless every card of `other` is among `cards`."""
    if not cards.holds(other):
        raise ValueError("it takes away a card that is not there. Test with a.holds(b), or use a.without(b)")


@dataclass(frozen=True, slots=True, repr=False)
class Ranks(Value):
    """A set of kinds of card. It supports `|`, `&`, `-`, `in` and `len`, and loops from the lowest up."""

    _bits: int

    @staticmethod
    def of(card: int) -> "Ranks":
        """Return the set that holds only this card, or the empty set for NO_CARD."""
        return Ranks((1 << _shift(card)) & _ONES)

    @staticmethod
    @inline
    def above(first: lanes.Vector, second: lanes.Vector) -> "Ranks":
        """Return the kinds in whose lanes the first vector is greater than the second."""
        return Ranks(lanes.digits_above(first, second) & _ONES)

    @property
    def lowest(self) -> int:
        """The first member in the order 4 to A, black three, two, joker, red three; or NO_CARD if empty."""
        # A 1 in the unused digit makes the empty set give NO_CARD without a branch.
        return trailing_zeros(self._bits | (1 << _UNUSED_SHIFT)) >> 2

    @property
    def highest(self) -> int:
        """The last member, in the same order as for `lowest`; or NO_CARD if the set is empty."""
        top_bit = 63 - leading_zeros(self._bits)
        # For the empty set `top_bit` is -1, which the mask turns into 15, the number of NO_CARD.
        return (top_bit >> 2) & 15

    @property
    def downward(self) -> "Downward":
        """The members from the highest down, for use in a `for` loop."""
        return Downward(self)

    def otherwise(self, other: "Ranks") -> "Ranks":
        """Return this set, or `other` if this one is empty: `singles.otherwise(allowed).lowest`."""
        is_empty = self._bits == 0
        # Multiplying by the bool keeps or clears `other` without a branch.
        return Ranks(self._bits | (other._bits * is_empty))

    def subset(self, number: int) -> "Ranks":
        """Return one of the `2 ** len(self)` subsets.

        Bit i of `number` chooses the i-th lowest member, so subset 0b110 of {5 9 K} is {9 K}.
        """
        chosen = 0
        rest = self._bits
        while number:
            # Negating flips every bit above the lowest 1, so only that 1 is shared.
            lowest_bit = rest & -rest
            chosen |= lowest_bit * (number & 1)
            rest &= rest - 1  # This clears the lowest 1: 0b1100 & 0b1011 is 0b1000.
            number >>= 1
        return Ranks(chosen)

    def _subset_before(self, subset: "Ranks") -> "Ranks":
        """Return the subset whose number is one less than that of `subset`. This is quicker than `subset`."""
        # Subtracting 1 clears the lowest member and sets every bit below it, of which the mask keeps ours.
        return Ranks((subset._bits - 1) & self._bits)

    def __or__(self, other: "Ranks") -> "Ranks":
        return Ranks(self._bits | other._bits)

    def __and__(self, other: "Ranks") -> "Ranks":
        return Ranks(self._bits & other._bits)

    def __sub__(self, other: "Ranks") -> "Ranks":
        return Ranks(self._bits & ~other._bits)

    def __contains__(self, card: int) -> bool:
        return ((self._bits >> _shift(card)) & 1) != 0

    def __len__(self) -> int:
        return popcount(self._bits)

    def __bool__(self) -> bool:
        return self._bits != 0

    # Compiled `for` loops use `_head`, the first item, and `_tail`, all the others. Python uses `__iter__`.

    def _head(self) -> int:
        return self.lowest

    def _tail(self) -> "Ranks":
        return Ranks(self._bits & (self._bits - 1))  # This clears the lowest 1, as in `subset`.

    def __iter__(self) -> Iterator[int]:
        rest = self
        while rest:
            yield rest.lowest
            rest = rest._tail()

    def __repr__(self) -> str:
        return "{" + " ".join(SYMBOLS[card] for card in self) + "}"


@dataclass(frozen=True, slots=True)
class Downward(Value):
    """A set of ranks that loops from the highest down. `Ranks.downward` makes one."""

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
    """A collection of cards in no order, such as a hand. It supports `+`, `-`, `in`, `len` and `for`.

    `a - b` needs `a` to hold all of `b`, which is checked only in a user's code. Where it may not, use `a.without(b)`.
    """

    _bits: int
    _sixteens: int = wide_field(0)

    @staticmethod
    def of(card: int, copies: int = 1) -> "Cards":
        """Return this many copies of one card. NO_CARD gives no cards."""
        _refuse_too_many_copies(NO_RANKS, copies)
        one_copy = (1 << _shift(card)) & _ONES
        if WIDE:
            return Cards(one_copy * (int(copies) & 15), one_copy * (int(copies) >> 4))
        return Cards(one_copy * int(copies))

    @staticmethod
    @checked_for_users(_refuse_too_many_copies)
    def each(ranks: Ranks, copies: int = 1) -> "Cards":
        """Return this many copies of each of these ranks."""
        if WIDE:
            return Cards(ranks._bits * (int(copies) & 15), ranks._bits * ((int(copies) >> 4) & 15))
        return Cards(ranks._bits * (int(copies) & 15))

    def count(self, card: int) -> int:
        """Return the number of cards of this kind."""
        shift = _shift(card)
        if WIDE:
            return ((self._bits >> shift) & 15) + 16 * ((self._sixteens >> shift) & 15)
        return (self._bits >> shift) & 15

    @inline
    def counts(self) -> lanes.Vector:
        """Return the number of cards of every kind, as a vector of sixteen int16 lanes."""
        if WIDE:
            sixteens: lanes.Vector = lanes.digits(self._sixteens) * 16
            return lanes.digits(self._bits) + sixteens
        return lanes.digits(self._bits)

    @property
    def size(self) -> int:
        """The number of cards."""
        size = _weighted_sum(self._bits, _SIZE_MULTIPLIER)
        return size + 16 * _weighted_sum(self._sixteens, _SIZE_MULTIPLIER) if WIDE else size

    @property
    def wilds(self) -> int:
        """The number of twos and jokers."""
        return self.count(TWO) + self.count(JOKER)

    @property
    def points(self) -> int:
        """The sum of the cards' points. Where `lowest_ten` may change them, use `view.points_of(cards)`."""
        if WIDE:
            low_ranks = self._bits & _FIRST_SIX_DIGITS
            return _points(low_ranks) + _points(self._bits - low_ranks) + 16 * _points(self._sixteens)
        return _points(self._bits)

    @property
    def _has_two_or_more(self) -> bool:
        """Whether `size` is at least 2. This is quicker than counting."""
        # `bits & (bits - 1)` is not 0 if two bits are set, and `bits & ~_ONES` if some count is above 1.
        evidence = self._bits & ((self._bits - 1) | ~_ONES)
        return (evidence | self._sixteens if WIDE else evidence) != 0

    @property
    def kinds(self) -> Ranks:
        """Every kind of which there is a card, wilds and threes included."""
        return Ranks(_nonzero_digits(self._bits | self._sixteens if WIDE else self._bits))

    @inline
    def at_least(self, copies: int) -> Ranks:
        """Return the natural ranks of which there are this many cards or more."""
        wanted = min(max(int(copies), 0), 16)
        if wanted == 1:
            return self.kinds & NATURALS
        if WIDE:
            if copies > 16:
                return NATURALS - Cards.each(NATURALS, min(copies, MAX_COPIES)).without(self).kinds
            return Ranks(
                _digits_at_least(self._bits, wanted) | _nonzero_digits(self._sixteens) & _NATURAL_ONES
            )
        return Ranks(_digits_at_least(self._bits, wanted))

    @inline
    def exactly(self, copies: int) -> Ranks:
        """Return the natural ranks of which there are exactly this many cards."""
        return self.at_least(copies) - self.at_least(copies + 1)

    def only(self, ranks: Ranks) -> "Cards":
        """Return the cards of these kinds."""
        mask = 15 * ranks._bits
        return Cards(self._bits & mask, self._sixteens & mask) if WIDE else Cards(self._bits & mask)

    def holds(self, other: "Cards") -> bool:
        """Return whether every card of `other` is here."""
        if WIDE:
            _, borrowed = _digit_differences(self._bits, other._bits)
            return _borrows(self._sixteens, other._sixteens + borrowed) == 0
        return _borrows(self._bits, other._bits) == 0

    def without(self, other: "Cards") -> "Cards":
        """Return the cards that remain when those of `other` are taken away. No count goes below 0."""
        difference, negative = _digit_differences(self._bits, other._bits)
        if WIDE:
            sixteens, negative = _digit_differences(self._sixteens, other._sixteens + negative)
            return Cards(difference & ~(15 * negative), sixteens & ~(15 * negative))
        return Cards(difference & ~(15 * negative))

    def common(self, other: "Cards") -> "Cards":
        """Return the cards that are in both collections: of each kind, the smaller count."""
        return self - self.without(other)

    @checked_for_users(refuse_overflow)
    def __add__(self, other: "Cards") -> "Cards":
        if WIDE:
            # Without their top bits, no two digits carry into the next. The XOR then adds the top bits.
            ours, theirs = self._bits, other._bits
            low_sum = (ours & _LOW_BITS) + (theirs & _LOW_BITS)
            one_top_bit = (ours ^ theirs) & _TOP_BITS
            carries = (((ours & theirs) | (one_top_bit & low_sum)) >> 3) & _ONES
            return Cards(low_sum ^ one_top_bit, self._sixteens + other._sixteens + carries)
        return Cards(self._bits + other._bits)

    @checked_for_users(refuse_missing_cards)
    def __sub__(self, other: "Cards") -> "Cards":
        if WIDE:
            difference, borrowed = _digit_differences(self._bits, other._bits)
            return Cards(difference, self._sixteens - other._sixteens - borrowed)
        return Cards(self._bits - other._bits)

    def __contains__(self, card: int) -> bool:
        return self.count(card) != 0

    def __bool__(self) -> bool:
        return (self._bits | self._sixteens if WIDE else self._bits) != 0

    def __len__(self) -> int:
        return self.size

    def _head(self) -> int:
        return self.kinds.lowest

    def _tail(self) -> "Cards":
        # Clearing the unused digit makes sure that a loop ends, even over the result of a bad subtraction.
        return self.only(Ranks(_ONES)) - Cards.of(self._head())

    def __iter__(self) -> Iterator[int]:
        return (card for card in self.kinds for _ in range(self.count(card)))

    def __repr__(self) -> str:
        order = (*range(ACE + 1), BLACK_THREE, RED_THREE, TWO, JOKER)
        return " ".join([SYMBOLS[card] * count for card in order if (count := self.count(card))])


@dataclass(frozen=True, slots=True)
class Tally(Value):
    """A small count for each kind, which takes one word in programs of either width.

    A count that passes 15 runs on into the digit of the next kind, and `long_count` reads the two as one.
    """

    _bits: int

    @staticmethod
    def of(card: int, count: int) -> "Tally":
        return Tally(((1 << _shift(card)) & _ONES) * int(count))

    @staticmethod
    def like(cards: Cards) -> "Tally":
        """Return the counts of these cards, none of which may pass 15."""
        return Tally(cards._bits)

    @property
    def counts(self) -> Cards:
        """The same counts as a `Cards`."""
        return Cards(self._bits)

    def long_count(self, card: int) -> int:
        return (self._bits >> _shift(card)) & 255

    def only(self, ranks: Ranks) -> "Tally":
        return Tally(self._bits & (15 * ranks._bits))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self._bits + other._bits)

    def __sub__(self, other: "Tally") -> "Tally":
        return Tally(self._bits - other._bits)


NO_CARDS = Cards(0)
NO_TALLY = Tally(0)
NO_RANKS = Ranks(0)
NATURALS = Ranks(_NATURAL_ONES)
WILDS = Ranks.of(TWO) | Ranks.of(JOKER)
THREES = Ranks.of(BLACK_THREE) | Ranks.of(RED_THREE)
