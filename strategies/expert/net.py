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

import numpy as np

from simcore.api import NATURALS, NO_CARDS, NO_RANKS, Cards, Ranks, View, inline, lanes, outline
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
    banked_points,
    find_context,
    is_frozen_after,
)
from strategies.expert.features.opponents import opponent_rows
from strategies.expert.features.own_side import hand_rows, side_rows
from strategies.expert.features.preparation import win_model
from strategies.expert.features.ranks import find_rank_rows, rows_of_rank
from strategies.expert.features.stakes import points_at_risk_in_hand
from strategies.expert.workspace import TurnContext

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
    net.thoughts.summed_melds, net.thoughts.summed_banked = view.melds, banked_points(view, context)


@outline
def value_of(view: View, net: NetArrays, phase: int, discard: int) -> float:
    """Return the value of a position, in spreads.

    `view` is the position that was accumulated, perhaps with more cards laid. `discard` may be NO_CARD.
    """
    context, summed_melds = net.thoughts.context, net.thoughts.summed_melds
    banked = net.thoughts.summed_banked if view.melds == summed_melds else banked_points(view, context)
    changed_ranks = ((view.melds - summed_melds).ranks | Ranks.of(discard)) & NATURALS
    if view.rules.hand_and_foot and view.melds.shelf != summed_melds.shelf:
        changed_ranks = NATURALS
    # Opening, or freezing the pile, changes the rows of every rank.
    if view.opened != bool(summed_melds) or is_frozen_after(context, discard) != context.frozen:
        changed_ranks = NATURALS
    if changed_ranks:
        find_rank_rows(view, context, Ranks.of(discard), is_frozen_after(context, discard), net.rank_rows)
    sums = _with_hand(
        view, net, _shared_sums(view, net, phase, discard, banked), changed_ranks, phase, discard, banked
    )
    return _forward(net, sums) + computed_lead(view, context, phase, discard, banked)


@inline
def prepare_discards(view: View, net: NetArrays, naturals: Ranks) -> None:
    """Sum the rows for the discard of each of these naturals, from the position that was accumulated.

    The net values them afterwards, so that the processor can work on several at a time.
    """
    context, banked = net.thoughts.context, net.thoughts.summed_banked
    find_rank_rows(view, context, naturals, context.frozen, net.rank_rows)
    shared_sums = _shared_sums(view, net, AFTER_DISCARD, naturals.lowest, banked)
    for natural in naturals:
        sums = _with_hand(view, net, shared_sums, Ranks.of(natural), AFTER_DISCARD, natural, banked)
        lanes.put(net.discard_sums, natural, sums)


@inline
def value_of_discard(view: View, net: NetArrays, natural: int) -> float:
    """Return what `value_of` would for a discard that has been prepared."""
    lead = computed_lead(view, net.thoughts.context, AFTER_DISCARD, natural, net.thoughts.summed_banked)
    return _forward(net, lanes.get(net.discard_sums, natural, EMBEDDING_SIZE)) + lead


@inline
def _shared_sums(view: View, net: NetArrays, phase: int, discard: int, banked: int) -> lanes.Vector:
    rows = side_rows(view, net.thoughts.context, phase, discard, banked)
    sums = lanes.get(net.sums, TURN_TOTAL, EMBEDDING_SIZE)
    sums += lanes.get(net.sums, RANKS_TOTAL, EMBEDDING_SIZE) + lanes.sum_of(net.table, rows, EMBEDDING_SIZE)
    return sums


@inline
def _with_hand(
    view: View,
    net: NetArrays,
    shared_sums: lanes.Vector,
    changed_ranks: Ranks,
    phase: int,
    discard: int,
    banked: int,
) -> lanes.Vector:
    """Return the sums with the changes to these ranks, and with the rows of the hand and the discard."""
    sums = shared_sums
    for rank in changed_ranks:
        new = lanes.sum_of(net.table, rows_of_rank(net.rank_rows, rank), EMBEDDING_SIZE)
        sums = sums + new - lanes.get(net.sums, rank, EMBEDDING_SIZE)
    rows = hand_rows(view, net.thoughts.context, phase, discard, banked)
    sums = sums + lanes.sum_of(net.table, rows, EMBEDDING_SIZE)
    return sums


@inline
def _forward(net: NetArrays, sums: lanes.Vector) -> float:
    """Return the net's output for a position whose rows add up to `sums`."""
    embedding = lanes.maximum(sums, lanes.get(EMBEDDING_FLOOR, 0, EMBEDDING_SIZE))
    weighted = lanes.times(embedding, net.layer, HIDDEN_SIZE) * (1 / (TABLE_SCALE * LAYER_SCALE))
    hidden = weighted + lanes.get(net.last, BIAS, HIDDEN_SIZE)
    hidden = lanes.maximum(hidden, lanes.get(HIDDEN_FLOOR, 0, HIDDEN_SIZE))
    return lanes.total(hidden * lanes.get(net.last, OUTPUT, HIDDEN_SIZE))


@inline
def computed_lead(view: View, context: TurnContext, phase: int, discard: int, banked: int) -> float:
    """Return our lead in the points that can be computed, in spreads. The net learns only the rest of a value."""
    hand = view.hand - Cards.of(discard)
    at_risk = points_at_risk_in_hand(
        view, hand, context.pure_ranks, context.turns_left, phase != AFTER_DISCARD
    )
    return (banked - context.others_banked - context.computed_share * at_risk) / context.spread
