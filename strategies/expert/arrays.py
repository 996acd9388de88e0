"""The net's weights and working memory."""

import numpy as np

from simcore.api import Array, Scratch, Workspace, blank_hand_model
from strategies.expert.grids import TABLE_ROWS
from strategies.expert.workspace import Thoughts

FEATURES = 2
"""The version of the features. A trained file records it."""
ROWS_PER_POSITION, ROWS_PER_RANK, ROWS_PER_DISCARD, RULE_ROWS = 132, 7, 5, 11
EMBEDDING_SIZE, HIDDEN_SIZE = 64, 32
# The spread is the standard deviation of a deal's margin, and the pace is a side's mean score for a deal.
# The `WinModel` uses these figures until training has measured them.
DEFAULT_SPREAD_AND_PACE = (1150.0, 900.0)

# The rows of `NetArrays.last`.
BIAS, OUTPUT = range(2)
# The rows of `NetArrays.sums` that follow those of the eleven natural ranks.
RANKS_TOTAL, TURN_TOTAL, RULES_TOTAL = 11, 12, 13
# The columns of `NetArrays.noted`, which `samples.py` explains.
SAMPLE_COLUMNS = 7
SEAT, TURN, VALUE, BANKED, TO_SIBLING, LATER_TURN, LATER_VALUE = range(SAMPLE_COLUMNS)
# The items of `NetArrays.branch_facts`.
BRANCH_FACTS = 3
DECISIONS_MADE, HAS_DEVIATED, DEVIATING_SEAT = range(BRANCH_FACTS)
# The items of `NetArrays.noted_game`. The first four are the rules of those names.
GAME_FACTS = 7
PLAYERS, TARGET, DEALS, MAX_DEALS, SPREAD, PACE, SCALE = range(GAME_FACTS)


class NetArrays:
    """The net's weights and working memory, declared as part of the strategy's `Params`.

    Trained files depend on the names of the `Array`s.
    A plug-in that is based on `expert` shares these names, so a new one should not be an everyday word.
    """

    table = Array(np.zeros((TABLE_ROWS, EMBEDDING_SIZE), np.int16))
    """The embedding table."""
    layer = Array(np.zeros((EMBEDDING_SIZE // 2, 2 * HIDDEN_SIZE), np.int16))
    """The hidden layer's weights, with each two inputs interleaved as `lanes.times` needs them."""
    last = Array(np.zeros((2, HIDDEN_SIZE), np.float32))
    """The hidden layer's biases, and the weights from it to the output."""
    race = Array(DEFAULT_SPREAD_AND_PACE)
    """The spread and the pace of the `WinModel`, as measured in training."""
    race_scale = Array([0.0])
    """The `point_scale` of the rules for which `race` holds, or 0 to use `race` as it is under any rules."""
    computed_share = Array([0.0])
    """The share of the fines and special bonuses that is computed, from 0 to 1. The net predicts the rest.

    Training raises it little by little.
    """
    hand_model = Array(blank_hand_model())
    """The model of what the other seats hold."""

    sums = Scratch((RULES_TOTAL + 1, EMBEDDING_SIZE), np.int16)
    """The sum of each rank's rows, then the total of those, of the turn's rows, and of the rules' rows."""
    summed_rows = Scratch((ROWS_PER_RANK, 16), np.int16)
    """The rows of every rank that are in `sums`."""
    rank_rows = Scratch((ROWS_PER_RANK, 16), np.int16)
    """The rows of every rank, as `find_rank_rows` last left them."""
    discard_rows = Scratch((ROWS_PER_DISCARD, 16), np.int16)
    """The rows for the discard of each card in this turn."""
    discard_sums = Scratch((RANKS_TOTAL, EMBEDDING_SIZE), np.int16)
    """The sum of all the rows after the discard of each natural."""
    thoughts = Workspace(Thoughts)
    rule_rows = Scratch(RULE_ROWS)
    """The rows of the table that describe the rules in play."""
    scaled_race = Scratch(2, np.float64)
    """The spread and the pace under the rules in play. They are 0 until `prepare_for_game` has set them."""

    # The rest is used only in training, when the learner supplies arrays of its own.
    noted_rows = Scratch((1, ROWS_PER_POSITION), np.uint16)
    """The feature rows of each sample."""
    noted = Scratch((1, SAMPLE_COLUMNS), np.float32)
    """The other facts of each sample."""
    noted_game = Scratch(GAME_FACTS, np.float64)
    """What the learner needs to know of the game in which the samples were taken."""
    mark = Scratch(1)
    """The number of samples so far."""
    line_of_play = Scratch(1)
    """Whether the game itself is in play, or a branch of it."""
    branch_facts = Scratch(BRANCH_FACTS)
    """What has happened in the branch so far."""
    branch_ends = Scratch((1, 1))
    """Where the trainer logs the branches in which the deal ended."""
