"""Keep the order of the pile, for Hand and Foot, in which a take may bring only the top few cards.

`Table.pile_order` has a hexadecimal digit for each card. `Table.takeable` is kept in step with it.
"""

from collections.abc import Sequence

from simcore.cards.kinds import NO_CARD
from simcore.cards.packed import NO_CARDS, Cards
from simcore.engine.state import CARDS_A_WORD, Table
from simcore.jit import inline, outline


@inline
def card_at(table: Table, place: int) -> int:
    """Return one card of the pile, counting from 0 at the bottom."""
    return (table.pile_order[place // CARDS_A_WORD] >> 4 * (place % CARDS_A_WORD)) & 15


@inline
def cards_below(table: Table, place: int, count: int) -> Cards:
    """Return the `count` cards that lie just below this place in the pile, or as many as there are."""
    cards = NO_CARDS
    for below in range(max(place - count, 0), place):
        cards += Cards.of(card_at(table, below))
    return cards


@inline
def _set_last_card(table: Table, place: int, card: int) -> None:
    word, shift = place // CARDS_A_WORD, 4 * (place % CARDS_A_WORD)
    table.pile_order[word] = table.pile_order[word] & ((1 << shift) - 1) | (card << shift)


@inline
def clear_pile(table: Table) -> None:
    table.pile, table.top = NO_CARDS, NO_CARD
    if table.rules.hand_and_foot:
        table.takeable = NO_CARDS


@inline
def put_on_pile(table: Table, card: int) -> None:
    """Make this card the top of the pile. NO_CARD, from a turn with no discard, adds nothing."""
    if table.rules.hand_and_foot:
        if card == NO_CARD:
            return
        size, reach = table.pile.size, table.rules.take_cards
        _set_last_card(table, size, card)
        out_of_reach = card_at(table, size - reach) if 0 < reach <= size else NO_CARD
        table.takeable += Cards.of(card)
        table.takeable -= Cards.of(out_of_reach)
    table.pile += Cards.of(card)
    table.top = card


@outline
def remove_takeable(table: Table) -> None:
    """Take away the cards that a take brings, and leave the rest in their order."""
    table.pile -= table.takeable
    size = table.pile.size
    table.top = card_at(table, size - 1) if size else NO_CARD
    table.takeable = cards_below(table, size, table.rules.take_cards)


def lay_out_pile(table: Table, cards: Sequence[int]) -> None:
    """Make these cards the pile, bottom first. NO_CARD keeps the place of an unknown one. This is not compiled."""
    table.pile = sum(map(Cards.of, cards), NO_CARDS)
    table.top = cards[-1] if cards else NO_CARD
    if table.rules.hand_and_foot:
        table.takeable = sum(map(Cards.of, cards[-table.rules.take_cards :]), NO_CARDS)
        for place, card in enumerate(cards):
            _set_last_card(table, place, card)


def pile_in_order(table: Table) -> list[int]:
    """Return a pile with no unknown card, bottom first. Canasta keeps only the top in place. This is not compiled."""
    if table.rules.hand_and_foot:
        return [card_at(table, place) for place in range(table.pile.size)]
    return [] if table.top == NO_CARD else [*(table.pile - Cards.of(table.top)), table.top]
