"""A side's melds, or cards that are about to be laid: the same thing serves for both."""

from dataclasses import dataclass

from simcore.cards.kinds import BLACK_THREE, CANASTA_SIZE, JOKER, SYMBOLS, TWO, WILD_MELD
from simcore.cards.packed import NATURALS, NO_CARDS, NO_RANKS, Cards, Ranks
from simcore.jit import Value, inline


@dataclass(frozen=True, slots=True, repr=False)
class Melds(Value):
    """Cards sorted into melds. It has `+` and `-`, and is false when empty.

    `naturals` includes black threes. `twos` and `jokers` count wilds by the rank of the meld that they lie
    in, so `melds.jokers.count(KING)` is the number of jokers among the kings.
    """

    naturals: Cards
    twos: Cards
    jokers: Cards

    @staticmethod
    def of(cards: Cards) -> "Melds":
        """These naturals and black threes, each in the meld of its rank."""
        return Melds(cards, NO_CARDS, NO_CARDS)

    @property
    def ranks(self) -> Ranks:
        """The natural ranks in which there are cards."""
        return (self.naturals.kinds | self.twos.kinds | self.jokers.kinds) & NATURALS

    @property
    def wilds(self) -> Cards:
        """The number of wilds in the meld of each natural rank."""
        return (self.twos + self.jokers).only(NATURALS)

    @property
    def sizes(self) -> Cards:
        """The number of cards in the meld of each natural rank."""
        return (self.naturals + self.twos + self.jokers).only(NATURALS)

    @property
    def wild_meld(self) -> int:
        """The number of cards in the meld of wilds alone."""
        return self.twos.count(WILD_MELD) + self.jokers.count(WILD_MELD)

    @property
    @inline
    def canastas(self) -> Ranks:
        """The ranks of the canastas, with WILD_MELD for a wild one."""
        wild = Ranks.of(WILD_MELD) if self.wild_meld >= CANASTA_SIZE else NO_RANKS
        return self.sizes.at_least(CANASTA_SIZE) | wild

    @property
    def natural_canastas(self) -> Ranks:
        return self.naturals.at_least(CANASTA_SIZE) - self.wilds.kinds

    @property
    def unfinished(self) -> Ranks:
        """The melds that are not yet canastas, with WILD_MELD for a wild one."""
        return (self.ranks | (Ranks.of(WILD_MELD) if self.wild_meld else NO_RANKS)) - self.canastas

    @property
    @inline
    def cards(self) -> Cards:
        return self.naturals + Cards.of(TWO, self.twos.size & 15) + Cards.of(JOKER, self.jokers.size & 15)

    @property
    def points(self) -> int:
        """Card points, without bonuses."""
        return self.cards.points

    def only(self, ranks: Ranks) -> "Melds":
        return Melds(self.naturals.only(ranks), self.twos.only(ranks), self.jokers.only(ranks))

    def __add__(self, other: "Melds") -> "Melds":
        return Melds(self.naturals + other.naturals, self.twos + other.twos, self.jokers + other.jokers)

    def __sub__(self, other: "Melds") -> "Melds":
        return Melds(self.naturals - other.naturals, self.twos - other.twos, self.jokers - other.jokers)

    def __bool__(self) -> bool:
        return bool(self.naturals) | bool(self.twos) | bool(self.jokers)

    def __repr__(self) -> str:
        return " ".join(groups(self))


NOTHING = Melds(NO_CARDS, NO_CARDS, NO_CARDS)


@inline
def lay(rank: int, naturals: int = 0, twos: int = 0, jokers: int = 0) -> Melds:
    """Cards for the meld of one rank: `lay(KING, 2, jokers=1)` is KKJo."""
    return Melds(Cards.of(rank, naturals), Cards.of(rank, twos), Cards.of(rank, jokers))


@inline
def lay_wilds(rank: int, number: int, hand: Cards) -> Melds:
    """So many of the wilds in `hand`, jokers first, for the meld of this rank."""
    jokers = min(number, hand.count(JOKER))
    return lay(rank, 0, number - jokers, jokers)


def groups(melds: Melds) -> list[str]:
    """The plain notation, a string a meld: `KKK2`, `K:2Jo`, `22Jo`."""
    written = []
    for rank in melds.naturals.kinds | melds.twos.kinds | melds.jokers.kinds:
        wilds = "2" * melds.twos.count(rank) + "Jo" * melds.jokers.count(rank)
        naturals = SYMBOLS[rank] * melds.naturals.count(rank)
        needs_name = not naturals and rank <= BLACK_THREE
        written.append(f"{SYMBOLS[rank]}:{wilds}" if needs_name else naturals + wilds)
    return written
