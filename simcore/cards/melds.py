"""`Melds`: cards sorted into melds. It holds a side's melds on the table, or cards about to be laid.

A natural always lies in the meld of its own rank, so only the places of the wilds need recording. Here are the melds
QQJo, KKK2 and 22Jo:

               Jo  2 3b  A  K  Q ...
    cards       2  3  0  0  3  2       every card, by its kind
    _wilds     [0  3] 0  0  1  1       twos and jokers, by their meld
    _jokers    [0  1] 0  0  0  1       jokers alone, by their meld

In the last two rows, the column of the two stands for WILD_MELD, the meld of wilds alone. That meld can pass 15
cards, so its counts take the joker's column as well.

There is room for one meld of each rank. Where the rules let a side make several, each canasta is moved to the `Shelf`
as soon as it is finished, and `simcore.cards.repeats` divides a step among the melds of a rank.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from simcore.cards.kinds import BLACK_THREE, CANASTA_SIZE, JOKER, RED_THREE, SYMBOLS, TWO, WILD_MELD
from simcore.cards.packed import (
    NATURALS,
    NO_CARDS,
    NO_RANKS,
    NO_TALLY,
    THREES,
    Cards,
    Ranks,
    Tally,
    refuse_overflow,
)
from simcore.jit import WIDE, Value, checked_for_users, inline, wide_field

THE_WILD_MELD = Ranks.of(WILD_MELD)
_NOT_WILD = NATURALS | THREES
_NATURALS_AND_BLACK_THREES = NATURALS | Ranks.of(BLACK_THREE)
_ORDER_OF_MELDS = (*NATURALS, BLACK_THREE, WILD_MELD, RED_THREE)
_WILD_MELD_COLUMNS = THE_WILD_MELD | Ranks.of(WILD_MELD + 1)


def _refuse_overflow(melds: "Melds", other: "Melds") -> None:
    refuse_overflow(melds.cards, other.cards)


def _refuse_missing_cards(melds: "Melds", other: "Melds") -> None:
    if not melds.holds(other):
        raise ValueError("it takes a card out of a meld that does not hold it. Test with a.holds(b)")


@dataclass(frozen=True, slots=True)
class Shelf(Value):
    """Finished canastas that have made way for another meld of their rank. The tallies go by that rank."""

    cards: Cards
    pure: Tally
    """The number of canastas that are natural, or under WILD_MELD wild."""
    mixed: Tally
    jokers: Tally

    @property
    def ranks(self) -> Ranks:
        return (self.pure + self.mixed).counts.kinds

    def __add__(self, other: "Shelf") -> "Shelf":
        return Shelf(
            self.cards + other.cards,
            self.pure + other.pure,
            self.mixed + other.mixed,
            self.jokers + other.jokers,
        )


EMPTY_SHELF = Shelf(NO_CARDS, NO_TALLY, NO_TALLY, NO_TALLY)


@dataclass(frozen=True, slots=True, repr=False)
class Melds(Value):
    """Cards sorted into melds. Make one with `lay` or `Melds.of`, and combine them with `+` and `-`.

    It is false when empty. `cards` are its cards. `wilds`, `jokers` and `sizes` count by the rank of the
    meld, so `melds.jokers.count(KING)` is the number of jokers among the kings. All of those leave out the shelf.
    A sum or a difference has the shelf of its left side, so add what is laid to the table, and not the other way round.
    """

    cards: Cards
    _wilds: Tally
    _jokers: Tally
    shelf: Shelf = wide_field(EMPTY_SHELF)
    onward: Tally = wide_field(NO_TALLY)
    """For cards to be laid, the wilds that go past the first meld of their rank. See `simcore.cards.repeats`."""

    @staticmethod
    def of(cards: Cards) -> "Melds":
        """Return these naturals and black threes, each in the meld of its rank."""
        return Melds(cards, NO_TALLY, NO_TALLY)

    @property
    def all_cards(self) -> Cards:
        """Every card, those on the shelf included."""
        return self.cards + self.shelf.cards if WIDE else self.cards

    @property
    def naturals(self) -> Cards:
        """The cards that are not wild, black threes included."""
        return self.cards.only(_NOT_WILD)

    @property
    def ranks(self) -> Ranks:
        """The natural ranks whose melds hold any card."""
        return (self.cards.kinds | self._wilds.counts.kinds) & NATURALS if WIDE else self.sizes.kinds

    @property
    def wilds(self) -> Cards:
        """The number of wilds in the meld of each natural rank."""
        return self._wilds.counts.only(NATURALS)

    @property
    def jokers(self) -> Cards:
        """The number of jokers in each meld."""
        return self._jokers.counts

    @property
    def sizes(self) -> Cards:
        """The number of cards in the meld of each natural rank."""
        # The columns of the wilds may overflow in this sum. That does no harm, because they are dropped.
        return (self.cards + self._wilds.counts).only(NATURALS)

    @property
    def wild_meld(self) -> int:
        """The number of cards in the meld of wilds alone."""
        return self._wilds.long_count(WILD_MELD)

    @property
    def wilds_on_black_threes(self) -> int:
        """The number of wilds that are laid with black threes, which is never legal."""
        return self._wilds.counts.count(BLACK_THREE)

    @property
    def is_sound(self) -> bool:
        """Whether every wild lies in exactly one meld.

        It is false if a wild was given no meld, or was subtracted from a meld that did not hold it.
        """
        other_wilds = self._wilds.counts.only(_NATURALS_AND_BLACK_THREES)
        if other_wilds.size + self.wild_meld != self.cards.wilds:
            return False
        other_jokers = self._jokers - self._jokers.only(_WILD_MELD_COLUMNS)
        if not other_wilds.holds(other_jokers.counts):
            return False
        wild_meld_jokers = self._jokers.long_count(WILD_MELD)
        return wild_meld_jokers <= self.wild_meld <= wild_meld_jokers + self.cards.count(TWO)

    @property
    @inline
    def _full(self) -> Ranks:
        """The ranks of the canastas that are not on the shelf."""
        of_naturals = self.sizes.at_least(CANASTA_SIZE)
        of_wilds = THE_WILD_MELD if self.wild_meld >= CANASTA_SIZE else NO_RANKS
        return of_naturals | of_wilds

    @property
    @inline
    def _begun(self) -> Ranks:
        return self.ranks | (THE_WILD_MELD if self.wild_meld else NO_RANKS)

    @property
    @inline
    def canastas(self) -> Ranks:
        """The ranks whose latest meld is a canasta, with WILD_MELD for a wild one. To count, use `canasta_count`."""
        return self._full | (self.shelf.ranks - self._begun) if WIDE else self._full

    @property
    def natural_canastas(self) -> Ranks:
        """Those of `canastas` that have a canasta with no wild."""
        on_table = self.cards.at_least(CANASTA_SIZE) - self._wilds.counts.kinds
        return on_table | (self.shelf.pure.counts.kinds & NATURALS) - self.ranks if WIDE else on_table

    @property
    def canasta_count(self) -> int:
        """The number of canastas of every sort."""
        return len(self._full) + (self.shelf.pure + self.shelf.mixed).counts.size if WIDE else len(self._full)

    @property
    def natural_canasta_count(self) -> int:
        if WIDE:
            on_table = self.cards.at_least(CANASTA_SIZE) - self._wilds.counts.kinds
            return len(on_table) + self.shelf.pure.counts.only(NATURALS).size
        return len(self.natural_canastas)

    @property
    def mixed_canasta_count(self) -> int:
        return len(self.sizes.at_least(CANASTA_SIZE) & self.wilds.kinds) + self.shelf.mixed.counts.size

    @property
    def wild_canasta_count(self) -> int:
        return (self.wild_meld >= CANASTA_SIZE) + self.shelf.pure.counts.count(WILD_MELD)

    @property
    def unfinished(self) -> Ranks:
        """The ranks of the melds that are not yet canastas, with WILD_MELD for a wild one."""
        return self._begun - self._full

    @property
    def points(self) -> int:
        """The card points of all the melds, without bonuses."""
        return self.all_cards.points

    def holds(self, other: "Melds") -> bool:
        """Return whether every card of `other` is here, in the same meld."""
        holds_cards = self.cards.holds(other.cards) and self.wilds.holds(other.wilds)
        return holds_cards and self.jokers.holds(other.jokers) and (self - other).is_sound

    def only(self, ranks: Ranks) -> "Melds":
        """Return the melds of these ranks, with their wilds and without the shelf."""
        columns = ranks & _NATURALS_AND_BLACK_THREES
        wild_count, joker_count = (
            self._wilds.only(columns).counts.size,
            self._jokers.only(columns).counts.size,
        )
        if WILD_MELD in ranks:
            columns |= _WILD_MELD_COLUMNS
            wild_count += self.wild_meld
            joker_count += self._jokers.long_count(WILD_MELD)
        cards = (
            self.naturals.only(ranks) + Cards.of(TWO, wild_count - joker_count) + Cards.of(JOKER, joker_count)
        )
        wilds, jokers = self._wilds.only(columns), self._jokers.only(columns)
        return (
            Melds(cards, wilds, jokers, EMPTY_SHELF, self.onward.only(ranks))
            if WIDE
            else Melds(cards, wilds, jokers)
        )

    @checked_for_users(_refuse_overflow)
    def __add__(self, other: "Melds") -> "Melds":
        cards, wilds, jokers = (
            self.cards + other.cards,
            self._wilds + other._wilds,
            self._jokers + other._jokers,
        )
        if WIDE:
            return Melds(cards, wilds, jokers, self.shelf, self.onward + other.onward)
        return Melds(cards, wilds, jokers)

    @checked_for_users(_refuse_missing_cards)
    def __sub__(self, other: "Melds") -> "Melds":
        cards, wilds, jokers = (
            self.cards - other.cards,
            self._wilds - other._wilds,
            self._jokers - other._jokers,
        )
        if WIDE:
            onward = self.onward.counts.without(other.onward.counts)
            return Melds(cards, wilds, jokers, self.shelf, Tally.like(onward))
        return Melds(cards, wilds, jokers)

    def __bool__(self) -> bool:
        return bool(self.cards) | bool(self.shelf.cards) if WIDE else bool(self.cards)

    def __repr__(self) -> str:
        return " ".join(groups(self))


NOTHING = Melds(NO_CARDS, NO_TALLY, NO_TALLY)


@inline
def lay(rank: int, naturals: int = 0, twos: int = 0, jokers: int = 0) -> Melds:
    """Return cards for the meld of one rank: `lay(KING, 2, jokers=1)` is KKJo."""
    cards = Cards.of(rank, naturals) + Cards.of(TWO, twos) + Cards.of(JOKER, jokers)
    return Melds(cards, Tally.of(rank, twos + jokers), Tally.of(rank, jokers))


@inline
def lay_wilds(rank: int, number: int, hand: Cards) -> Melds:
    """Return `number` of the wilds in `hand`, jokers first, laid on the meld of this rank."""
    jokers = min(number, hand.count(JOKER))
    return lay(rank, 0, number - jokers, jokers)


def groups(melds: Melds) -> list[str]:
    """Return each meld as text, such as `KKK2` or `22Jo`. Wilds alone for the kings' meld are `K:2Jo`."""
    written = []
    for rank, meld in each_meld(melds):
        wilds = SYMBOLS[TWO] * meld.cards.count(TWO) + SYMBOLS[JOKER] * meld.cards.count(JOKER)
        naturals = SYMBOLS[rank] * meld.naturals.count(rank)
        written.append(naturals + wilds if naturals or rank == WILD_MELD else f"{SYMBOLS[rank]}:{wilds}")
    return written


def each_meld(melds: Melds) -> Iterator[tuple[int, Melds]]:
    """Yield each meld with its rank, those on the shelf included. This is not for compiled code."""
    naturals, wild_counts, joker_counts, shelved = (
        melds.naturals,
        melds._wilds.counts,
        melds.jokers,
        melds.shelf.ranks,
    )
    present = naturals.kinds | wild_counts.kinds | joker_counts.kinds | shelved
    for rank in _ORDER_OF_MELDS:
        if rank not in present and rank != WILD_MELD:
            continue
        if rank in shelved:
            yield from ((rank, canasta) for canasta in _on_shelf(melds.shelf, rank))
        wilds, jokers = wild_counts.count(rank), joker_counts.count(rank)
        if rank == WILD_MELD:
            wilds, jokers = melds.wild_meld, melds._jokers.long_count(rank)
        if meld := lay(rank, naturals.count(rank), max(wilds - jokers, 0), jokers):
            yield rank, meld


def _on_shelf(shelf: Shelf, rank: int) -> Iterator[Melds]:
    """Yield the canastas of one rank. Which of them holds which wild is not kept, so the wilds are spread evenly."""
    pure, mixed, jokers = (tally.counts.count(rank) for tally in (shelf.pure, shelf.mixed, shelf.jokers))
    wild_counts = [CANASTA_SIZE if rank == WILD_MELD else 0] * pure
    in_mixed = CANASTA_SIZE * (pure + mixed) - shelf.cards.count(rank)
    for wilds in wild_counts + [(in_mixed + place) // mixed for place in range(mixed)]:
        its_jokers = min(jokers, wilds)
        jokers -= its_jokers
        yield lay(rank, CANASTA_SIZE - wilds, wilds - its_jokers, its_jokers)
