"""`Melds`: cards sorted into melds. It holds a side's melds on the table, or cards about to be laid.

A natural always lies in the meld of its own rank, so only the places of the wilds need recording. A `Melds`
is three `Cards` words. The first counts cards by their kind. The other two count wilds by the rank of the
meld in which they lie. Here are the melds QQJo, KKK2 and 22Jo:

               Jo  2 3b  A  K  Q ...
    cards       2  3  0  0  3  2       every card, by its kind
    _wilds     [0  3] 0  0  1  1       twos and jokers, by their meld
    jokers      0  1  0  0  0  1       jokers alone, by their meld

In the last two rows, the column of the two stands for WILD_MELD, the meld of wilds alone. With three packs
that meld can pass 15 cards, so its count in `_wilds` is a wide one: it takes the joker's column as well.
"""

from dataclasses import dataclass

from simcore.cards.kinds import BLACK_THREE, CANASTA_SIZE, JOKER, RED_THREE, SYMBOLS, TWO, WILD_MELD
from simcore.cards.packed import NATURALS, NO_CARDS, NO_RANKS, THREES, Cards, Ranks, refuse_overflow
from simcore.jit import Value, checked_for_users, inline

THE_WILD_MELD = Ranks.of(WILD_MELD)
_NOT_WILD = NATURALS | THREES
_NATURALS_AND_BLACK_THREES = NATURALS | Ranks.of(BLACK_THREE)
_WILD_MELD_COLUMNS = THE_WILD_MELD | Ranks.of(WILD_MELD + 1)


def _refuse_overflow(melds: "Melds", other: "Melds") -> None:
    refuse_overflow(melds.cards, other.cards)


def _refuse_missing_cards(melds: "Melds", other: "Melds") -> None:
    if not melds.holds(other):
        raise ValueError("it takes a card out of a meld that does not hold it. Test with a.holds(b)")


@dataclass(frozen=True, slots=True, repr=False)
class Melds(Value):
    """Cards sorted into melds. Make one with `lay` or `Melds.of`, and combine them with `+` and `-`.

    It is false when empty. `cards` are all its cards. `wilds`, `jokers` and `sizes` count by the rank of the
    meld, so `melds.jokers.count(KING)` is the number of jokers among the kings.
    """

    cards: Cards
    _wilds: Cards
    jokers: Cards

    @staticmethod
    def of(cards: Cards) -> "Melds":
        """Return these naturals and black threes, each in the meld of its rank."""
        return Melds(cards, NO_CARDS, NO_CARDS)

    @property
    def naturals(self) -> Cards:
        """The cards that are not wild, black threes included."""
        return self.cards.only(_NOT_WILD)

    @property
    def ranks(self) -> Ranks:
        """The natural ranks whose melds hold any card."""
        return self.sizes.kinds

    @property
    def wilds(self) -> Cards:
        """The number of wilds in the meld of each natural rank."""
        return self._wilds.only(NATURALS)

    @property
    def sizes(self) -> Cards:
        """The number of cards in the meld of each natural rank."""
        # The columns of the wilds may overflow in this sum. That does no harm, because they are dropped.
        return (self.cards + self._wilds).only(NATURALS)

    @property
    def wild_meld(self) -> int:
        """The number of cards in the meld of wilds alone."""
        return self._wilds.wide_count(WILD_MELD)

    @property
    def wilds_on_black_threes(self) -> int:
        """The number of wilds that are laid with black threes, which is never legal."""
        return self._wilds.count(BLACK_THREE)

    @property
    def is_sound(self) -> bool:
        """Whether every wild lies in exactly one meld.

        It is false if a wild was given no meld, or was subtracted from a meld that did not hold it.
        """
        other_wilds = self._wilds.only(_NATURALS_AND_BLACK_THREES)
        if other_wilds.size + self.wild_meld != self.cards.wilds:
            return False
        other_jokers = self.jokers - self.jokers.only(THE_WILD_MELD)
        if not other_wilds.holds(other_jokers):
            return False
        wild_meld_jokers = self.jokers.count(WILD_MELD)
        return wild_meld_jokers <= self.wild_meld <= wild_meld_jokers + self.cards.count(TWO)

    @property
    @inline
    def canastas(self) -> Ranks:
        """The ranks of the canastas, with WILD_MELD for a wild one."""
        of_naturals = self.sizes.at_least(CANASTA_SIZE)
        of_wilds = THE_WILD_MELD if self.wild_meld >= CANASTA_SIZE else NO_RANKS
        return of_naturals | of_wilds

    @property
    def natural_canastas(self) -> Ranks:
        """The ranks of the canastas that hold no wild."""
        return self.cards.at_least(CANASTA_SIZE) - self._wilds.kinds

    @property
    def unfinished(self) -> Ranks:
        """The ranks of the melds that are not yet canastas, with WILD_MELD for a wild one."""
        begun = self.ranks | (THE_WILD_MELD if self.wild_meld else NO_RANKS)
        return begun - self.canastas

    @property
    def points(self) -> int:
        """The card points of all the melds, without bonuses."""
        return self.cards.points

    def holds(self, other: "Melds") -> bool:
        """Return whether every card of `other` is here, in the same meld."""
        holds_cards = self.cards.holds(other.cards) and self.wilds.holds(other.wilds)
        return holds_cards and self.jokers.holds(other.jokers) and (self - other).is_sound

    def only(self, ranks: Ranks) -> "Melds":
        """Return the melds of these ranks, with their wilds."""
        jokers = self.jokers.only(ranks)
        wilds = self._wilds.only(ranks & _NATURALS_AND_BLACK_THREES)
        wild_count = wilds.size
        if WILD_MELD in ranks:
            wilds += self._wilds.only(_WILD_MELD_COLUMNS)
            wild_count += self.wild_meld
        wild_cards = Cards.of(TWO, wild_count - jokers.size) + Cards.of(JOKER, jokers.size)
        return Melds(self.naturals.only(ranks) + wild_cards, wilds, jokers)

    @checked_for_users(_refuse_overflow)
    def __add__(self, other: "Melds") -> "Melds":
        return Melds(self.cards + other.cards, self._wilds + other._wilds, self.jokers + other.jokers)

    @checked_for_users(_refuse_missing_cards)
    def __sub__(self, other: "Melds") -> "Melds":
        return Melds(self.cards - other.cards, self._wilds - other._wilds, self.jokers - other.jokers)

    def __bool__(self) -> bool:
        return bool(self.cards)

    def __repr__(self) -> str:
        return " ".join(groups(self))


NOTHING = Melds(NO_CARDS, NO_CARDS, NO_CARDS)


@inline
def lay(rank: int, naturals: int = 0, twos: int = 0, jokers: int = 0) -> Melds:
    """Return cards for the meld of one rank: `lay(KING, 2, jokers=1)` is KKJo."""
    cards = Cards.of(rank, naturals) + Cards.of(TWO, twos) + Cards.of(JOKER, jokers)
    wilds = Cards.of(rank, twos) + Cards.of(rank, jokers)
    return Melds(cards, wilds, Cards.of(rank, jokers))


@inline
def lay_wilds(rank: int, number: int, hand: Cards) -> Melds:
    """Return `number` of the wilds in `hand`, jokers first, laid on the meld of this rank."""
    jokers = min(number, hand.count(JOKER))
    return lay(rank, 0, number - jokers, jokers)


def groups(melds: Melds) -> list[str]:
    """Return each meld as text, such as `KKK2` or `22Jo`. Wilds alone for the kings' meld are `K:2Jo`."""
    written = []
    for rank in (*NATURALS, BLACK_THREE, WILD_MELD, RED_THREE):
        wild_count = melds.wild_meld if rank == WILD_MELD else melds._wilds.count(rank)
        jokers = melds.jokers.count(rank)
        wilds = SYMBOLS[TWO] * (wild_count - jokers) + SYMBOLS[JOKER] * jokers
        naturals = SYMBOLS[rank] * melds.naturals.count(rank)
        if naturals:
            written.append(naturals + wilds)
        elif wilds:
            written.append(wilds if rank == WILD_MELD else f"{SYMBOLS[rank]}:{wilds}")
    return written
