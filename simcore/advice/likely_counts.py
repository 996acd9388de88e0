"""Find the likely values of the counts that a position leaves open: the stock, the hand sizes and the tabled threes.

The hand sizes come from turns of self-play in which the table looked most like this one. Each unseen bonus three is
still in the stock with the chance that any card is, and otherwise lies with a side. The stock is what is left.
"""

from dataclasses import replace

import numpy as np

from simcore.cards.kinds import BLACK_THREE, RED_THREE
from simcore.cards.packed import Cards
from simcore.engine.state import Game
from simcore.engine.view import view_of
from simcore.equity.self_play import TablePictures
from simcore.execution.sums import Ints
from simcore.messages.text import listed
from simcore.notation.position.position import Position
from simcore.rules.options import MAX_PLAYERS
from simcore.search.hidden_cards import MOST_COUNTS

_NEAREST_PICTURES = 150
# More are drawn than are kept, since those that do not add up to the deck are thrown away.
_DRAWN = 4 * MOST_COUNTS
# In finding the nearest pictures, a side that has opened is this many standard deviations from one that has not.
_WEIGHT_OF_OPENING = 10.0
_MOST_ADJUSTMENTS = 80
_COLOURS = (RED_THREE, BLACK_THREE)


def with_likely_counts(position: Position, pictures: TablePictures) -> Position:
    """Return the position with many likely sets of its open counts, and with a typical one of those in its game."""
    if not position.open_counts.any:
        return position
    stocks, hand_sizes, threes = _draw_counts(position, pictures)
    game = position.game.copy()
    sizes = np.column_stack([stocks, hand_sizes, threes.sum(axis=1)])
    typical = int(np.argmin(np.abs(sizes - np.median(sizes, axis=0)).sum(axis=1)))
    game.table.stock = int(stocks[typical])
    for index in range(MAX_PLAYERS):
        game.table.seats[index].hand_size = int(hand_sizes[typical, index])
        red, black = map(Cards.of, _COLOURS, threes[typical, :, index].tolist())
        game.table.sides[index].threes = red + black
    return replace(
        position,
        game=game,
        likely_counts=np.column_stack([stocks, hand_sizes, threes.reshape(len(threes), -1)]),
        assumed=[*_sentences(position, stocks, hand_sizes), *position.assumed],
    )


def _draw_counts(position: Position, pictures: TablePictures) -> tuple[Ints, Ints, Ints]:
    """Return the stock, each seat's hand size, and each side's threes by colour, with a row for each draw."""
    table, rules, open_counts = position.game.table, position.game.table.rules, position.open_counts
    rng = np.random.default_rng(0)
    seats, sides = list(open_counts.seats), list(open_counts.three_sides)
    placed_sizes = np.array([[seat.hand_size for seat in table.seats]])
    placed_threes = np.array([[[side.threes.count(colour) for side in table.sides] for colour in _COLOURS]])
    fewest = np.array([max(seat.known.size, 1) for seat in table.seats])
    # The reading of the position has placed every card somehow, so any other placing must come to the same total.
    total = table.stock + placed_sizes.sum() + placed_threes.sum()

    sizes = np.repeat(placed_sizes, _DRAWN, axis=0)
    if seats:
        alike = rng.choice(_nearest_pictures(position, pictures), _DRAWN)
        talons = np.array([table.seats[seat].packet_size for seat in seats])
        sizes[:, seats] = np.maximum(pictures.hand_sizes[alike][:, seats] - talons, fewest[seats])

    threes = np.repeat(placed_threes, _DRAWN, axis=0)
    threes[:, :, sides] = 0
    in_stock = view_of(position.game).unseen.only(rules.bonus_threes)
    unplaced = np.array([in_stock.count(colour) for colour in _COLOURS]) + (placed_threes - threes)[0].sum(
        axis=1
    )
    if sides:
        share_undrawn = np.full(_DRAWN, (table.stock + open_counts.in_talons) / rules.deck_size)
        if open_counts.stock:
            other_cards = total - sizes.sum(axis=1) - threes[0].sum() - unplaced.sum() + open_counts.in_talons
            share_undrawn = np.maximum(other_cards, 0) / (
                rules.deck_size - rules.deck.only(rules.bonus_threes).size
            )
        places = np.column_stack([*[(1 - share_undrawn) / rules.sides] * len(sides), share_undrawn])
        for colour, count in enumerate(unplaced):
            threes[:, colour, sides] = rng.multinomial(count, places / places.sum(axis=1, keepdims=True))[
                :, :-1
            ]

    stocks = total - sizes.sum(axis=1) - threes.sum(axis=(1, 2))
    if not open_counts.stock:
        _adjust_hands(position.game, sizes, stocks - table.stock, seats, fewest, rng)
        stocks = total - sizes.sum(axis=1) - threes.sum(axis=(1, 2))
    is_possible = stocks > 0 if open_counts.stock else stocks == table.stock
    threes_in_stock = in_stock.size + placed_threes.sum() - threes.sum(axis=(1, 2))
    is_possible &= threes_in_stock <= stocks + open_counts.in_talons
    if rules.talon_opener_may_empty and not table.sides[0].melds:
        # Whether a play is legal may depend on this, and every play must be legal in every rollout.
        is_possible &= (stocks >= rules.turn_card) == (table.stock >= rules.turn_card)
    if open_counts.stock and not table.stock:
        is_possible[:] = False
    if not is_possible.any():
        return np.array([table.stock]), placed_sizes, placed_threes
    kept = np.nonzero(is_possible)[0][:MOST_COUNTS]
    return stocks[kept], sizes[kept], threes[kept]


def _nearest_pictures(position: Position, pictures: TablePictures) -> Ints:
    """Return the numbers of the pictures that are most like the position, in all that was given."""
    table, open_counts = position.game.table, position.open_counts
    rules = table.rules
    sizes = {
        seat: table.seats[seat].hand_size + table.seats[seat].packet_size for seat in range(rules.players)
    }
    sizes[0] -= rules.draw * position.drawn
    pairs = [
        (pictures.hand_sizes[:, seat], size) for seat, size in sizes.items() if seat not in open_counts.seats
    ]
    if position.pile:
        pairs.append((pictures.pile, table.pile.size + position.hidden_pile))
    if not open_counts.stock:
        pairs.append((pictures.stock, table.stock))
    distance = np.zeros(len(pictures.pile))
    for side in range(rules.sides):
        melded = table.sides[side].melds.all_cards.size
        pairs.append((pictures.melded[:, side], melded))
        distance += _WEIGHT_OF_OPENING**2 * ((pictures.melded[:, side] > 0) != (melded > 0))
    for column, value in pairs:
        distance += ((column - value) / max(column.std(), 1)) ** 2
    return np.asarray(np.argsort(distance, kind="stable")[:_NEAREST_PICTURES])


def _adjust_hands(
    game: Game, sizes: Ints, surplus: Ints, seats: list[int], fewest: Ints, rng: np.random.Generator
) -> None:
    """Add each row's surplus of cards to random hands, or take its shortage from them, as far as that can be done."""
    table = game.table
    # Until a side has opened, each of its players holds what he was dealt, unless he draws two cards a turn.
    free = [seat for seat in seats if table.rules.draw > 1 or table.sides[table.seats[seat].side].melds]
    rows = np.arange(len(sizes))
    for _ in range(_MOST_ADJUSTMENTS if free else 0):
        chosen = rng.choice(free, len(sizes))
        change = np.maximum(np.sign(surplus), fewest[chosen] - sizes[rows, chosen])
        sizes[rows, chosen] += change
        surplus = surplus - change


def _sentences(position: Position, stocks: Ints, hand_sizes: Ints) -> list[str]:
    def usual(values: Ints) -> str:
        low, high = np.quantile(values, [0.1, 0.9], method="nearest")
        return f"{low}" if low == high else f"{low} to {high}"

    open_counts, sentences = position.open_counts, []
    if open_counts.stock:
        sentences.append(f"The stock usually has {usual(stocks)} cards in such a position.")
    if open_counts.seats:
        sizes = listed(usual(hand_sizes[:, seat]) for seat in range(1, position.rules.options.players))
        sentences.append(f"The other players usually hold {sizes} cards, in order of play.")
    if open_counts.three_sides:
        sentences.append("A bonus three that you did not name may be on the table or in the stock.")
    return [*sentences, "Each time a play is tried, these are drawn afresh, as real play makes likely."]
