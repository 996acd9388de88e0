"""A side's melds, or cards that are about to be laid: the same thing serves for both."""

from dataclasses import dataclass

from simcore.cards.kinds import BLACK_THREE, CANASTA_SIZE, JOKER, RED_THREE, SYMBOLS, TWO, WILD_MELD
from simcore.cards.packed import NATURALS, NO_CARDS, NO_RANKS, THREES, Cards, Ranks
from simcore.jit import Value, inline

THE_WILD_MELD = Ranks.of(WILD_MELD)
_NOT_WILD = NATURALS | THREES
_RANKS_AND_BLACK_THREES = NATURALS | Ranks.of(BLACK_THREE)
_WILD_MELD_COUNT = THE_WILD_MELD | Ranks.of(WILD_MELD + 1)


@dataclass(frozen=True, slots=True, repr=False)
class Melds(Value):
    """Cards sorted into melds. It has `+` and `-`, and is false when empty. Make one with `lay` or `Melds.of`.

    `cards` are all its cards. `wilds`, `jokers` and `sizes` count by the rank of the meld, so
    `melds.jokers.count(KING)` is the number of jokers among the kings.
    """

    cards: Cards
    _wilds: Cards
    jokers: Cards

    @staticmethod
    def of(cards: Cards) -> "Melds":
        """These naturals and black threes, each in the meld of its rank."""
        return Melds(cards, NO_CARDS, NO_CARDS)

    @property
    def naturals(self) -> Cards:
        """The cards that are not wild, black threes included."""
        return self.cards.only(_NOT_WILD)

    @property
    def ranks(self) -> Ranks:
        """The natural ranks in which there are cards."""
        return self.sizes.kinds

    @property
    def wilds(self) -> Cards:
        """The number of wilds in the meld of each natural rank."""
        return self._wilds.only(NATURALS)

    @property
    def sizes(self) -> Cards:
        """The number of cards in the meld of each natural rank."""
        return self.cards._add_wide(self._wilds).only(NATURALS)

    @property
    def wild_meld(self) -> int:
        """The number of cards in the meld of wilds alone."""
        return self._wilds.wide_count(WILD_MELD)

    @property
    def wilds_on_black_threes(self) -> int:
        return self._wilds.count(BLACK_THREE)

    @property
    def is_sound(self) -> bool:
        """False if cards were subtracted that were not there, or a wild was given no meld."""
        placed = self._wilds.only(_RANKS_AND_BLACK_THREES)
        return (
            placed.size + self.wild_meld == self.cards.wilds
            and placed.holds(self.jokers - self.jokers.only(THE_WILD_MELD))
            and self.jokers.count(WILD_MELD)
            <= self.wild_meld
            <= self.jokers.count(WILD_MELD) + self.cards.count(TWO)
        )

    @property
    @inline
    def canastas(self) -> Ranks:
        """The ranks of the canastas, with WILD_MELD for a wild one."""
        return self.sizes.at_least(CANASTA_SIZE) | (
            THE_WILD_MELD if self.wild_meld >= CANASTA_SIZE else NO_RANKS
        )

    @property
    def natural_canastas(self) -> Ranks:
        return self.cards.at_least(CANASTA_SIZE) - self._wilds.kinds

    @property
    def unfinished(self) -> Ranks:
        """The melds that are not yet canastas, with WILD_MELD for a wild one."""
        return (self.ranks | (THE_WILD_MELD if self.wild_meld else NO_RANKS)) - self.canastas

    @property
    def points(self) -> int:
        """Card points, without bonuses."""
        return self.cards.points

    def only(self, ranks: Ranks) -> "Melds":
        """The melds of these ranks."""
        jokers, wilds = self.jokers.only(ranks), self._wilds.only(ranks & _RANKS_AND_BLACK_THREES)
        number = wilds.size
        if WILD_MELD in ranks:
            wilds, number = wilds + self._wilds.only(_WILD_MELD_COUNT), number + self.wild_meld
        wild_cards = Cards.of(TWO, number - jokers.size) + Cards.of(JOKER, jokers.size)
        return Melds(self.naturals.only(ranks) + wild_cards, wilds, jokers)

    def __add__(self, other: "Melds") -> "Melds":
        return Melds(
            self.cards + other.cards, self._wilds._add_wide(other._wilds), self.jokers + other.jokers
        )

    def __sub__(self, other: "Melds") -> "Melds":
        return Melds(self.cards - other.cards, self._wilds - other._wilds, self.jokers - other.jokers)

    def __bool__(self) -> bool:
        return bool(self.cards)

    def __repr__(self) -> str:
        return " ".join(groups(self))


NOTHING = Melds(NO_CARDS, NO_CARDS, NO_CARDS)


@inline
def lay(rank: int, naturals: int = 0, twos: int = 0, jokers: int = 0) -> Melds:
    """Cards for the meld of one rank: `lay(KING, 2, jokers=1)` is KKJo."""
    cards = Cards.of(rank, naturals) + Cards.of(TWO, twos) + Cards.of(JOKER, jokers)
    return Melds(cards, Cards.of(rank, twos)._add_wide(Cards.of(rank, jokers)), Cards.of(rank, jokers))


@inline
def lay_wilds(rank: int, number: int, hand: Cards) -> Melds:
    """So many of the wilds in `hand`, jokers first, for the meld of this rank."""
    jokers = min(number, hand.count(JOKER))
    return lay(rank, 0, number - jokers, jokers)


def groups(melds: Melds) -> list[str]:
    """The plain notation, a string a meld: `KKK2`, `K:2Jo`, `22Jo`."""
    written = []
    for rank in (*range(WILD_MELD + 1), RED_THREE):
        number = melds.wild_meld if rank == WILD_MELD else melds._wilds.count(rank)
        wilds = "2" * (number - melds.jokers.count(rank)) + "Jo" * melds.jokers.count(rank)
        naturals = SYMBOLS[rank] * melds.naturals.count(rank)
        if naturals or wilds:
            written.append(naturals + wilds if naturals or rank == WILD_MELD else f"{SYMBOLS[rank]}:{wilds}")
    return written
