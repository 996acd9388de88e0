"""The value net, which estimates the reward that a position will earn by the end of the deal.

It is an NNUE-style network, like those of chess engines:

    features     88 rows of an embedding table (see `features/`)
    embedding    the sum of those rows, 64 wide, through a ReLU
    hidden       a dense layer of 32 units, through a ReLU
    output       one number, to which the lead in points already on the table is added

The moves of a turn share most of their rows. So an accumulator keeps the sums for one position, and another
is valued by adding and subtracting only the rows that differ. The table and the hidden layer are quantised to
16-bit integers, so a sum that is updated is exactly equal to one made afresh.
"""

from dataclasses import dataclass

import numpy as np

from simcore.api import NATURALS, NO_CARD, Array, Melds, Ranks, Scratch, Value, View, inline, lanes, outline
from strategies.expert.features.context import TurnContext, banked_points, is_frozen_after
from strategies.expert.features.discard import DISCARD_ROWS, discard_rows
from strategies.expert.features.grids import TABLE_ROWS
from strategies.expert.features.opponents import OPPONENT_ROWS, opponent_rows
from strategies.expert.features.own_side import (
    OWN_ROWS,
    own_rows,
    rows_changed_by_discard,
    rows_shared_by_discards,
)
from strategies.expert.features.ranks import NATURAL_RANKS, ROWS_PER_RANK, rank_rows
from strategies.expert.reward import WinModel

ROWS_PER_POSITION = NATURAL_RANKS * ROWS_PER_RANK + OPPONENT_ROWS + OWN_ROWS + DISCARD_ROWS
EMBEDDING_SIZE, HIDDEN_SIZE = 64, 32
# A quantised weight is the real weight times its scale.
TABLE_SCALE, LAYER_SCALE = 1024, 4096
# A ReLU is a floor at zero. The first few units of each layer have no floor, which gives the features a
# linear path to the output.
EMBEDDING_FLOOR = np.array([[-32768] * 4 + [0] * (EMBEDDING_SIZE - 4)], np.int16)
HIDDEN_FLOOR = np.array([[-1e30] * 2 + [0] * (HIDDEN_SIZE - 2)], np.float32)
# The spread and the pace of the `WinModel`, until training has measured them.
DEFAULT_SPREAD_AND_PACE = (1150.0, 900.0)
# A game of a fixed number of deals has no target, so the features are scaled as if it were this many deals away.
_USUAL_DEALS = 6

# The rows of `NetArrays.last`.
BIAS, OUTPUT = range(2)
# The columns of `NetArrays.noted`, which `samples.py` explains.
SAMPLE_COLUMNS = 4
SEAT, VALUE, BANKED, REGRET = range(SAMPLE_COLUMNS)
# The row of `NetArrays.sums` that follows those of the ranks.
_GRAND_TOTAL = NATURAL_RANKS


class NetArrays:
    """The net's weights and working memory, declared as part of the strategy's `Params`.

    Trained files and saved runs depend on the names and the order of these declarations.
    """

    table = Array(np.zeros((TABLE_ROWS, EMBEDDING_SIZE), np.int16))
    """The embedding table."""
    layer = Array(np.zeros((EMBEDDING_SIZE // 2, 2 * HIDDEN_SIZE), np.int16))
    """The hidden layer's weights, with each two inputs interleaved as `lanes.times` needs them."""
    last = Array(np.zeros((2, HIDDEN_SIZE), np.float32))
    """The hidden layer's biases, and the weights from it to the output."""
    race = Array(DEFAULT_SPREAD_AND_PACE)
    """The spread and the pace of the `WinModel`, as measured under the rules on which the net was trained."""
    sums = Scratch((NATURAL_RANKS + 1, EMBEDDING_SIZE), np.int16)
    """The accumulator: the sum of each rank's rows, and then the total of those and the opponents' rows."""

    # The rest is used only in training, when the learner supplies longer arrays for the samples.
    noted_rows = Scratch((1, ROWS_PER_POSITION), np.uint16)
    """The feature rows of each sample."""
    noted = Scratch((1, SAMPLE_COLUMNS), np.float32)
    """The other facts of each sample."""
    mark = Scratch(1)
    """The number of samples so far."""
    owed = Scratch(1, np.float64)
    """The pending regret: the value that this seat has lost by exploring since its last sample."""


@inline
def win_model(view: View, net: NetArrays) -> WinModel:
    spread, pace = net.race[0], net.race[1]
    target = int(_USUAL_DEALS * pace) if view.deals_left else view.rules.target
    return WinModel(view.rules.sides, target, spread, pace, view.deals_left)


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
    for rank in range(NATURAL_RANKS):
        rank_sum = lanes.sum_of(table, rank_rows(view, context, NO_CARD, rank), EMBEDDING_SIZE)
        lanes.put(sums, rank, rank_sum)
        total += rank_sum
    lanes.put(sums, _GRAND_TOTAL, total)
    return Accumulator(context, view.melds, banked_points(view, context))


@outline
def value_of(view: View, net: NetArrays, accumulator: Accumulator, phase: int, discard: int) -> float:
    """Return the value of a position, in spreads.

    `view` is the accumulator's position, perhaps with more cards laid. `discard` may be NO_CARD.
    """
    context = accumulator.context
    banked = accumulator.banked if view.melds == accumulator.melds else banked_points(view, context)
    changed_ranks = ((view.melds - accumulator.melds).ranks | Ranks.of(discard)) & NATURALS
    # Opening, or freezing the pile, changes the rows of every rank.
    if view.opened != bool(accumulator.melds) or is_frozen_after(context, discard) != context.frozen:
        changed_ranks = NATURALS

    rows = own_rows(view, context, phase, discard, banked) + discard_rows(view, context, discard)
    sums = lanes.get(net.sums, _GRAND_TOTAL, EMBEDDING_SIZE) + lanes.sum_of(net.table, rows, EMBEDDING_SIZE)
    for rank in changed_ranks:
        sums += lanes.sum_of(net.table, rank_rows(view, context, discard, rank), EMBEDDING_SIZE)
        sums -= lanes.get(net.sums, rank, EMBEDDING_SIZE)
    return _forward(net, sums) + banked_lead(view, net, context, banked)


@inline
def sums_shared_by_discards(view: View, net: NetArrays, accumulator: Accumulator) -> lanes.Vector:
    """Return the part of the sums that is the same for every natural discard. `view` is the accumulator's."""
    rows = rows_shared_by_discards(view, accumulator.context, accumulator.banked)
    return lanes.get(net.sums, _GRAND_TOTAL, EMBEDDING_SIZE) + lanes.sum_of(net.table, rows, EMBEDDING_SIZE)


@inline
def value_of_discard(
    view: View, net: NetArrays, accumulator: Accumulator, shared_sums: lanes.Vector, natural: int
) -> float:
    """Return what `value_of` would for discarding this natural, faster, given `sums_shared_by_discards`."""
    context = accumulator.context
    rows = (
        rows_changed_by_discard(view, context, natural, accumulator.banked)
        + discard_rows(view, context, natural)
        + rank_rows(view, context, natural, natural)
    )
    sums = shared_sums + lanes.sum_of(net.table, rows, EMBEDDING_SIZE)
    sums -= lanes.get(net.sums, natural, EMBEDDING_SIZE)
    return _forward(net, sums) + banked_lead(view, net, context, accumulator.banked)


@inline
def _forward(net: NetArrays, sums: lanes.Vector) -> float:
    """Return the net's output for a position whose rows add up to `sums`."""
    embedding = lanes.maximum(sums, lanes.get(EMBEDDING_FLOOR, 0, EMBEDDING_SIZE))
    weighted = lanes.times(embedding, net.layer, HIDDEN_SIZE) * (1 / (TABLE_SCALE * LAYER_SCALE))
    hidden = weighted + lanes.get(net.last, BIAS, HIDDEN_SIZE)
    hidden = lanes.maximum(hidden, lanes.get(HIDDEN_FLOOR, 0, HIDDEN_SIZE))
    return lanes.total(hidden * lanes.get(net.last, OUTPUT, HIDDEN_SIZE))


@inline
def banked_lead(view: View, net: NetArrays, context: TurnContext, banked: int) -> float:
    """Return our lead in points on the table, in spreads. The net has to learn only the rest of a value."""
    return (banked - context.others_banked) / float(net.race[0])
