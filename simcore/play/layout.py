"""`Layout`: where each card of the deck lies, as on a real table.

The engine only counts cards by kind. A table also needs to know which king is which, so that a card keeps its suit as
it moves. The copies of each kind leave the stock in a random order of their own, so a suit tells nothing of the deck.
"""

import copy
import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from simcore.cards.kinds import ACE, CANASTA_SIZE, SYMBOLS
from simcore.cards.melds import Melds, each_meld
from simcore.cards.repeats import split_layer, with_canastas_shelved, with_top_first
from simcore.engine.state import Game
from simcore.notation.melds import Group, as_melds

TO_THE_PILE = "pile"
Wishes = Mapping[str, str]
"""The cards that a person chose in one turn, by name, the latest last. Each has its meld's rank, or TO_THE_PILE."""


class Card(NamedTuple):
    """One card of the deck."""

    kind: int
    copy: int
    """Its number among the cards of its kind, from which its suit follows."""

    @property
    def name(self) -> str:
        """Its name on a page and in a stored game, such as `K:5`."""
        return f"{SYMBOLS[self.kind]}:{self.copy}"


class Meld(NamedTuple):
    rank: int
    cards: tuple[Card, ...]


@dataclass
class Layout:
    """The cards of one deal. `hands` and `packets` go by seat, and `melds` and `threes` by side."""

    hands: list[list[Card]]
    packets: list[list[Card]]
    """Each seat's talon or foot."""
    melds: list[list[Meld]]
    threes: list[list[Card]]
    pile: list[Card]
    """From the bottom up."""
    stock: int
    _undrawn: dict[int, tuple[int, ...]]
    """For each kind, the copies that have not yet been dealt or drawn, in the order in which they will come."""

    @staticmethod
    def before_dealing(game: Game, seed: str) -> "Layout":
        """Return an empty table for the deal that `game` has just dealt."""
        rules, shuffler = game.table.rules, random.Random(seed)
        copies = Counter(card.lowest for card in list(game.deck)[: rules.deck_size])
        return Layout(
            hands=[[] for _ in range(rules.players)],
            packets=[[] for _ in range(rules.players)],
            melds=[[] for _ in range(rules.sides)],
            threes=[[] for _ in range(rules.sides)],
            pile=[],
            stock=rules.deck_size,
            _undrawn={
                kind: tuple(shuffler.sample(range(count), count)) for kind, count in sorted(copies.items())
            },
        )

    def copy(self) -> "Layout":
        twin = copy.copy(self)
        twin.hands, twin.packets = [[*hand] for hand in self.hands], [[*packet] for packet in self.packets]
        twin.melds, twin.threes = [[*melds] for melds in self.melds], [[*threes] for threes in self.threes]
        twin.pile, twin._undrawn = [*self.pile], {**self._undrawn}
        return twin

    def draw(self, kinds: Iterable[int]) -> list[Card]:
        """Take cards of these kinds from the stock, and return them."""
        cards = []
        for kind in kinds:
            cards.append(Card(kind, self._undrawn[kind][0]))
            self._undrawn[kind] = self._undrawn[kind][1:]
        self.stock -= len(cards)
        return cards

    def pull(self, seat: int, kind: int, wishes: Wishes, place: str) -> Card:
        """Take a card of this kind out of a hand: the latest that was chosen for this place, or else the first."""
        hand = self.hands[seat]
        alike = {card.name: card for card in hand if card.kind == kind}
        chosen = [name for name in reversed(list(wishes)) if name in alike and wishes[name] == place]
        not_chosen = [name for name in alike if name not in wishes]
        card = alike[next(iter([*chosen, *not_chosen, *alike]))]
        hand.remove(card)
        return card

    def add_to_meld(self, side: int, rank: int, cards: Sequence[Card], closes_at_seven: bool) -> None:
        melds = self.melds[side]
        latest = next((place for place in reversed(range(len(melds))) if melds[place].rank == rank), None)
        if latest is None or (closes_at_seven and len(melds[latest].cards) >= CANASTA_SIZE):
            melds.append(Meld(rank, tuple(cards)))
        else:
            melds[latest] = Meld(rank, (*melds[latest].cards, *cards))

    def parts_of(
        self, side: int, laid: Melds, closes_at_seven: bool, top: int | None
    ) -> list[tuple[int, Melds]]:
        """Return the cards that a side lays, meld by meld and with each one's rank, in the order of laying.

        `top` is the top card of a pile that these cards take.
        """
        if not closes_at_seven:
            return list(each_meld(laid))
        unfinished = [meld for meld in self.melds[side] if len(meld.cards) < CANASTA_SIZE]
        onto = as_melds([Group([card.kind for card in meld.cards], meld.rank) for meld in unfinished])
        if top is not None and top <= ACE:
            laid = with_top_first(onto, laid, top)
        parts: list[tuple[int, Melds]] = []
        while laid:
            layer, laid = split_layer(onto, laid)
            onto = with_canastas_shelved(onto + layer)
            parts += each_meld(layer)
        return parts
