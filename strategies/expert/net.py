"""The value net, which estimates the reward that a position will earn by the end of the deal.

It is an NNUE-style network, like those of chess engines:

    features     132 rows of an embedding table (see `features/`)
    embedding    the sum of those rows, 64 wide, through a ReLU
    hidden       a dense layer of 32 units, through a ReLU
    output       one number, to which the lead in points that can be computed is added

The moves of a turn share most of their rows. So the sums of one position are kept, and another
is valued by adding and subtracting only the rows that differ. The table and the hidden layer are quantised to
16-bit integers, so a sum that is updated is exactly equal to one made afresh.
"""

import math

import numpy as np

from simcore.api import NATURALS, NO_CARD, NO_CARDS, NO_RANKS, Cards, Ranks, View, inline, lanes, outline
from strategies.expert.arrays import (
    BIAS,
    EMBEDDING_SIZE,
    HIDDEN_SIZE,
    OUTPUT,
    RANKS_TOTAL,
    ROWS_PER_RANK,
    RULES_TOTAL,
    TURN_TOTAL,
    NetArrays,
)
from strategies.expert.features.context import (
    AFTER_DISCARD,
    find_context,
    is_frozen_after,
)
from strategies.expert.features.discard import find_discard_rows, rows_of_discard
from strategies.expert.features.hand import hand_rows
from strategies.expert.features.opponents import opponent_rows
from strategies.expert.features.own_side import rows_and_lead, side_rows
from strategies.expert.features.position import computed_lead, position_after
from strategies.expert.features.preparation import win_model
from strategies.expert.features.ranks import find_rank_rows, rows_of_rank

# A quantised weight is the real weight times its scale.
TABLE_SCALE, LAYER_SCALE = 1024, 4096
# A ReLU is a floor at zero. The first few units of each layer have no floor, which gives the features a
# linear path to the output.
EMBEDDING_FLOOR = np.array([[-32768] * 4 + [0] * (EMBEDDING_SIZE - 4)], np.int16)
HIDDEN_FLOOR = np.array([[-1e30] * 2 + [0] * (HIDDEN_SIZE - 2)], np.float32)


@outline
def start_turn(view: View, net: NetArrays) -> None:
    """Work out all that laying and discarding cannot change. The functions below value positions of this turn."""
    find_context(view, net)
    find_discard_rows(view, net.thoughts.context, net.discard_rows)
    rows = opponent_rows(view, net.thoughts.context, win_model(view, net))
    total = lanes.sum_of(net.table, rows, EMBEDDING_SIZE) + lanes.get(net.sums, RULES_TOTAL, EMBEDDING_SIZE)
    lanes.put(net.sums, TURN_TOTAL, total)


@outline
def accumulate(view: View, net: NetArrays) -> None:
    """Bring `net.sums` up to this position. Only the ranks whose rows have changed are summed again."""
    context, sums = net.thoughts.context, net.sums
    find_rank_rows(view, context, NO_RANKS, context.frozen, net.rank_rows)
    no_change = change = NO_CARDS.counts()
    for grid in range(ROWS_PER_RANK):
        new, old = lanes.get(net.rank_rows, grid, 16), lanes.get(net.summed_rows, grid, 16)
        change = lanes.maximum(change, lanes.maximum(new - old, old - new))
        lanes.put(net.summed_rows, grid, new)
    total = lanes.get(sums, RANKS_TOTAL, EMBEDDING_SIZE)
    for rank in Ranks.above(change, no_change) & NATURALS:
        rank_sum = lanes.sum_of(net.table, rows_of_rank(net.rank_rows, rank), EMBEDDING_SIZE)
        total += rank_sum - lanes.get(sums, rank, EMBEDDING_SIZE)
        lanes.put(sums, rank, rank_sum)
    lanes.put(sums, RANKS_TOTAL, total)
    net.thoughts.summed_melds = view.melds


@outline
def value_of(view: View, net: NetArrays, phase: int, discard: int) -> float:
    """Return the value of a position, in spreads.

    `view` is the position that was accumulated, perhaps with more cards laid. `discard` may be NO_CARD.
    """
    context, summed_melds = net.thoughts.context, net.thoughts.summed_melds
    changed_ranks = ((view.melds - summed_melds).ranks | Ranks.of(discard)) & NATURALS
    if view.rules.hand_and_foot and view.melds.shelf != summed_melds.shelf:
        changed_ranks = NATURALS
    # Opening, or freezing the pile, changes the rows of every rank.
    if view.opened != bool(summed_melds) or is_frozen_after(context, discard) != context.frozen:
        changed_ranks = NATURALS
    if changed_ranks:
        find_rank_rows(view, context, Ranks.of(discard), is_frozen_after(context, discard), net.rank_rows)
    rows, lead = rows_and_lead(view, context, phase, discard)
    sums = _kept_sums(net) + _sum_of_discard(net, discard) + lanes.sum_of(net.table, rows, EMBEDDING_SIZE)
    for rank in changed_ranks:
        sums += _change_of_rank(net, rank)
    return _forward(net, sums) + lead


@outline
def best_natural(view: View, net: NetArrays, naturals: Ranks) -> tuple[int, float]:
    """Return the best of these naturals to discard from the position that was accumulated, and its value.

    It gives what `value_of` would for each, but sooner. All the sums are made before any is valued, so that the
    processor can work on several at a time.
    """
    context = net.thoughts.context
    find_rank_rows(view, context, naturals, context.frozen, net.rank_rows)
    position = position_after(view, context, AFTER_DISCARD, NO_CARD, naturals)
    shared = _kept_sums(net) + lanes.sum_of(net.table, side_rows(view, context, position), EMBEDDING_SIZE)
    rows = hand_rows(view, context, position)
    for natural in naturals:
        sums = shared + _change_of_rank(net, natural) + _sum_of_discard(net, natural)
        sums += lanes.sum_of(net.table, lanes.column(rows, natural), EMBEDDING_SIZE)
        lanes.put(net.discard_sums, natural, sums)
    best, best_value = NO_CARD, -math.inf
    for natural in naturals:
        value = _forward(net, lanes.get(net.discard_sums, natural, EMBEDDING_SIZE))
        value += computed_lead(view, context, position, view.hand - Cards.of(natural))
        if value > best_value:
            best, best_value = natural, value
    return best, best_value


@inline
def _kept_sums(net: NetArrays) -> lanes.Vector:
    sums = lanes.get(net.sums, TURN_TOTAL, EMBEDDING_SIZE)
    sums += lanes.get(net.sums, RANKS_TOTAL, EMBEDDING_SIZE)
    return sums


@inline
def _sum_of_discard(net: NetArrays, discard: int) -> lanes.Vector:
    return lanes.sum_of(net.table, rows_of_discard(net.discard_rows, discard), EMBEDDING_SIZE)


@inline
def _change_of_rank(net: NetArrays, rank: int) -> lanes.Vector:
    """Return how the rows that `find_rank_rows` last found for a rank differ from those that were accumulated."""
    change = lanes.sum_of(net.table, rows_of_rank(net.rank_rows, rank), EMBEDDING_SIZE)
    change -= lanes.get(net.sums, rank, EMBEDDING_SIZE)
    return change


@inline
def _forward(net: NetArrays, sums: lanes.Vector) -> float:
    """Return the net's output for a position whose rows add up to `sums`."""
    embedding = lanes.maximum(sums, lanes.get(EMBEDDING_FLOOR, 0, EMBEDDING_SIZE))
    weighted = lanes.times(embedding, net.layer, HIDDEN_SIZE) * (1 / (TABLE_SCALE * LAYER_SCALE))
    hidden = weighted + lanes.get(net.last, BIAS, HIDDEN_SIZE)
    hidden = lanes.maximum(hidden, lanes.get(HIDDEN_FLOOR, 0, HIDDEN_SIZE))
    return lanes.total(hidden * lanes.get(net.last, OUTPUT, HIDDEN_SIZE))
