"""The value net, which estimates the reward that a position will earn by the end of the deal.

It is an NNUE-style network, like those of chess engines:

    features     132 rows of an embedding table (see `features/`)
    embedding    the sum of those rows, 64 wide, through a ReLU
    hidden       a dense layer of 32 units, through a ReLU
    output       one number, to which the lead in points that can be computed is added

The moves of a turn share most of their rows. So an accumulator keeps the sums for one position, and another
is valued by adding and subtracting only the rows that differ. The table and the hidden layer are quantised to
16-bit integers, so a sum that is updated is exactly equal to one made afresh.
"""

from dataclasses import dataclass

import numpy as np

from simcore.api import NATURALS, NO_CARD, NO_RANKS, Cards, Melds, Ranks, Value, View, inline, lanes, outline
from strategies.expert.arrays import (
    BIAS,
    EMBEDDING_SIZE,
    GRAND_TOTAL,
    HIDDEN_SIZE,
    OUTPUT,
    RULES_TOTAL,
    NetArrays,
)
from strategies.expert.features.context import (
    AFTER_DISCARD,
    BEFORE_DISCARD,
    TurnContext,
    banked_points,
    is_frozen_after,
)
from strategies.expert.features.discard import discard_rows
from strategies.expert.features.opponents import opponent_rows
from strategies.expert.features.own_side import own_rows, rows_changed_by_discard, rows_shared_by_discards
from strategies.expert.features.preparation import win_model
from strategies.expert.features.ranks import NATURAL_RANKS, find_rank_rows, rows_of_rank
from strategies.expert.features.stakes import points_at_risk_in_hand

# A quantised weight is the real weight times its scale.
TABLE_SCALE, LAYER_SCALE = 1024, 4096
# A ReLU is a floor at zero. The first few units of each layer have no floor, which gives the features a
# linear path to the output.
EMBEDDING_FLOOR = np.array([[-32768] * 4 + [0] * (EMBEDDING_SIZE - 4)], np.int16)
HIDDEN_FLOOR = np.array([[-1e30] * 2 + [0] * (HIDDEN_SIZE - 2)], np.float32)


@dataclass(frozen=True, slots=True)
class Accumulator(Value):
    """The position whose sums are in `net.sums`. Others of the same turn are valued by how they differ.

    There is room for only one, so an accumulator is valid until the next call of `accumulate`.
    """

    context: TurnContext
    melds: Melds
    banked: int


@outline
def accumulate(view: View, net: NetArrays, context: TurnContext) -> Accumulator:
    """Fill `net.sums` for this position, and return the accumulator that stands for it."""
    table, sums = net.table, net.sums
    total = lanes.sum_of(table, opponent_rows(view, context, win_model(view, net)), EMBEDDING_SIZE)
    total += lanes.get(sums, RULES_TOTAL, EMBEDDING_SIZE)
    find_rank_rows(view, context, NO_RANKS, context.frozen, net.rank_rows)
    for rank in range(NATURAL_RANKS):
        rank_sum = lanes.sum_of(table, rows_of_rank(net.rank_rows, rank), EMBEDDING_SIZE)
        lanes.put(sums, rank, rank_sum)
        total += rank_sum
    lanes.put(sums, GRAND_TOTAL, total)
    return accumulator_of(view, context)


@inline
def accumulator_of(view: View, context: TurnContext) -> Accumulator:
    """Return the accumulator of the position with which `accumulate` was last called."""
    return Accumulator(context, view.melds, banked_points(view, context))


@outline
def value_of(view: View, net: NetArrays, accumulator: Accumulator, phase: int, discard: int) -> float:
    """Return the value of a position, in spreads.

    `view` is the accumulator's position, perhaps with more cards laid. `discard` may be NO_CARD.
    """
    return _value(view, net, accumulator, phase, discard)


@outline
def value_before_discard(view: View, net: NetArrays, accumulator: Accumulator) -> float:
    """Return what `value_of` would before the discard. It is faster, since the work on a discard is compiled away."""
    return _value(view, net, accumulator, BEFORE_DISCARD, NO_CARD)


@inline
def _value(view: View, net: NetArrays, accumulator: Accumulator, phase: int, discard: int) -> float:
    context = accumulator.context
    banked = accumulator.banked if view.melds == accumulator.melds else banked_points(view, context)
    changed_ranks = ((view.melds - accumulator.melds).ranks | Ranks.of(discard)) & NATURALS
    if view.rules.hand_and_foot and view.melds.shelf != accumulator.melds.shelf:
        changed_ranks = NATURALS
    # Opening, or freezing the pile, changes the rows of every rank.
    if view.opened != bool(accumulator.melds) or is_frozen_after(context, discard) != context.frozen:
        changed_ranks = NATURALS

    rows = own_rows(view, context, phase, discard, banked) + discard_rows(view, context, discard)
    sums = lanes.get(net.sums, GRAND_TOTAL, EMBEDDING_SIZE) + lanes.sum_of(net.table, rows, EMBEDDING_SIZE)
    if changed_ranks:
        find_rank_rows(view, context, Ranks.of(discard), is_frozen_after(context, discard), net.rank_rows)
    for rank in changed_ranks:
        sums += lanes.sum_of(net.table, rows_of_rank(net.rank_rows, rank), EMBEDDING_SIZE)
        sums -= lanes.get(net.sums, rank, EMBEDDING_SIZE)
    return _forward(net, sums) + computed_lead(view, context, phase, discard, banked)


@inline
def sums_shared_by_discards(view: View, net: NetArrays, accumulator: Accumulator) -> lanes.Vector:
    """Return the part of the sums that is the same for every natural discard. `view` is the accumulator's.

    This also leaves each rank's rows after its discard in `net.rank_rows`, until `value_of` is next called.
    """
    context = accumulator.context
    find_rank_rows(view, context, view.hand.at_least(1), context.frozen, net.rank_rows)
    rows = rows_shared_by_discards(view, context, accumulator.banked)
    return lanes.get(net.sums, GRAND_TOTAL, EMBEDDING_SIZE) + lanes.sum_of(net.table, rows, EMBEDDING_SIZE)


@inline
def value_of_discard(
    view: View, net: NetArrays, accumulator: Accumulator, shared_sums: lanes.Vector, natural: int
) -> float:
    """Return what `value_of` would for discarding this natural, faster, given `sums_shared_by_discards`."""
    context = accumulator.context
    rows = rows_changed_by_discard(view, context, natural, accumulator.banked) + discard_rows(
        view, context, natural
    )
    sums = shared_sums + lanes.sum_of(net.table, rows, EMBEDDING_SIZE)
    sums += lanes.sum_of(net.table, rows_of_rank(net.rank_rows, natural), EMBEDDING_SIZE)
    sums -= lanes.get(net.sums, natural, EMBEDDING_SIZE)
    return _forward(net, sums) + computed_lead(view, context, AFTER_DISCARD, natural, accumulator.banked)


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
