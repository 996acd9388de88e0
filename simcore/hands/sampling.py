"""Deal a random hand of a given size, following the hand model.

A hand's chance is proportional to the product, over the kinds of card, of

    C(available, held) * factor[kind][min(held, TILTS)]

With every factor at 1, that is a fair deal. Dynamic programming keeps the hand's size exact: it totals the
weight of each number of cards from the first so many kinds, and the hand is then drawn from the last kind back.
"""

from simcore.cards.kinds import RED_THREE
from simcore.cards.packed import NO_CARDS, Cards
from simcore.engine.random_streams import random_word
from simcore.engine.view import View
from simcore.hands.clues import Clues
from simcore.hands.features import ROWS_PER_KIND, kind_rows
from simcore.hands.model import TILTS, HandModel, exponential
from simcore.jit import Block, Row, inline, outline, row
from simcore.jit.intrinsics import shift_right
from simcore.rules.options import MAX_DECK
from simcore.rules.options.declaring import MAX_PACKS

KINDS = RED_THREE
"""The model covers the kinds below this one. A red three never stays in a hand for long."""
_COUNTS = 4 * MAX_PACKS + 1


class SeatRows(Block):
    """The model's rows for one seat: ROWS_PER_KIND for the first kind of card, as many for the next, and so on."""

    rows: Row[int] = row(KINDS * ROWS_PER_KIND)


class Factors(Block):
    """One seat's factors: for each kind of card in turn, those for holding 0 to TILTS cards of it."""

    values: Row[float] = row(KINDS * (TILTS + 1))


class Sampler(Block):
    """The working memory of `sample_hand`."""

    weights: Row[float] = row(KINDS * _COUNTS)
    """The weight of holding each number of cards, by kind."""
    totals: Row[float] = row((KINDS + 1) * (MAX_DECK + 1))
    """The total weight of all hands of each size, from none of the kinds, from the first, from the first two..."""


@outline
def find_rows(found: SeatRows, view: View, clues: Clues) -> None:
    """Fill `found` with the model's rows for the seat of these clues."""
    place = 0
    for card in range(KINDS):
        for table_row in kind_rows(view, clues, card):
            found.rows[place] = table_row
            place += 1


@inline
def column_sum(model: HandModel, seat: SeatRows, card: int, column: int) -> float:
    """Return the sum of one column of the model, over a seat's rows for one kind of card."""
    total = 0.0
    for place in range(card * ROWS_PER_KIND, (card + 1) * ROWS_PER_KIND):
        total += float(model[seat.rows[place], column])
    return total


@outline
def find_factors(found: Factors, model: HandModel, seat: SeatRows) -> None:
    """Fill `found` with the factors of the seat that has these rows."""
    for card in range(KINDS):
        start = card * (TILTS + 1)
        found.values[start] = 1.0
        for column in range(TILTS):
            found.values[start + 1 + column] = exponential(column_sum(model, seat, card, column))


@outline
def sample_hand(sampler: Sampler, factors: Factors, available: Cards, size: int, key: int) -> Cards:
    """Return `size` of the `available` cards, which must be enough and hold no red three. `key` is the seed."""
    _total_the_weights(sampler, factors, available, size)
    width = size + 1
    hand = NO_CARDS
    wanted = size
    for card in range(KINDS - 1, -1, -1):
        # The top 53 bits of a random word make a fraction from 0 to 1.
        fraction = shift_right(random_word(key, card), 11) / 2.0**53
        remaining_weight = fraction * sampler.totals[(card + 1) * width + wanted]
        held = 0
        for count in range(min(available.count(card), wanted) + 1):
            weight = sampler.weights[card * _COUNTS + count] * sampler.totals[card * width + wanted - count]
            if weight > 0 and remaining_weight >= 0:
                held = count
            remaining_weight -= weight
        hand += Cards.of(card, held)
        wanted -= held
    return hand


@inline
def _total_the_weights(sampler: Sampler, factors: Factors, available: Cards, size: int) -> None:
    """Fill the sampler's `weights`, and its `totals` for the sizes up to this one."""
    weights, totals = sampler.weights, sampler.totals
    width = size + 1
    for cards in range(width):
        totals[cards] = 1.0 if cards == 0 else 0.0
    for card in range(KINDS):
        copies = available.count(card)
        before, after = card * width, (card + 1) * width
        for cards in range(width):
            totals[after + cards] = 0.0
        combinations = 1.0
        for held in range(min(copies, size) + 1):
            weight = combinations * factors.values[card * (TILTS + 1) + min(held, TILTS)]
            weights[card * _COUNTS + held] = weight
            for cards in range(held, width):
                totals[after + cards] += weight * totals[before + cards - held]
            combinations *= (copies - held) / (held + 1)
