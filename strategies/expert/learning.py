"""The learner by which `train` teaches `expert`. It follows the `Learner` protocol of `simcore.api`.

For each batch of self-play, `notebook` gives the players a buffer for their samples, and `review` then sets
the samples' targets. `learn` makes one pass over the samples of a round of batches, and `tables` quantises
the weights for the next round to play with.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcore.api import Deals, Tables, aligned, run_compiled, run_in_steps
from strategies.expert import arrays, gradient
from strategies.expert.arrays import (
    BANKED,
    BRANCH_FACTS,
    DEFAULT_SPREAD_AND_PACE,
    EMBEDDING_SIZE,
    GAME_FACTS,
    HIDDEN_SIZE,
    ROWS_PER_POSITION,
    SAMPLE_COLUMNS,
    VALUE,
)
from strategies.expert.gradient import BIAS_ROW, DENSE_ROWS, MINIBATCH_SIZE, PARTS, Epoch, Floats
from strategies.expert.grids import TABLE_ROWS
from strategies.expert.net import LAYER_SCALE, TABLE_SCALE
from strategies.expert.samples import NOT_FROM_NET
from strategies.expert.scale import point_scale
from strategies.expert.targets import NO_SIBLING, PlayedBatch, set_targets
from strategies.expert.weighting import weights_of_pairs

# A buffer holds the samples of one batch. There are enough buffers for the batches of two rounds.
_BUFFER_SIZE = 60_000
_BUFFERS = 16
_BRANCH_ENDS_SHAPE = (6000, 8)
# On average, an error in the difference between siblings counts this many times as much as an error in a value.
_DIFFERENCE_WEIGHT = 10.0
# Of the game's samples that have no sibling, only this share is learned from.
_SHARE_OF_SINGLES = 0.4
# Lambda and the learning rate both fall as training goes on.
_FIRST_LAMBDA, _LAST_LAMBDA = 0.6, 0.25
_LAST_RATE = 3e-6
# A high rate adapts a net faster, but leaves noise in it that takes many rounds to settle. So the first rate
# grows with the square root of the number of rounds. It is at least the warm rate when training goes on from a
# trained net, and the cold rate when it starts from random weights.
_RATE_OF_ONE_ROUND = 3.2e-5
_WARM_RATE, _COLD_RATE, _HIGHEST_RATE = 2e-4, 3e-4, 1.2e-3
# Adam's mean squares start at these values. From 0, a rarely used row would take a long first step.
_FIRST_TABLE_SQUARE, _FIRST_DENSE_SQUARE = 0.01, 10.0
# Each round moves the spread and the pace this share of the way to what it measured.
_WIN_MODEL_RATE = 0.02
_SMALLEST_SPREAD = 100.0
# Each round raises `computed_share` by this much, so that an older net has time to unlearn those points.
_COMPUTED_SHARE_STEP = 1 / 32


class _Lesson(NamedTuple):
    """What `review` makes of one batch."""

    siblings: NDArray[np.int64]
    """A row for each pair of siblings, with the game's sample first. Indices count across all buffers."""
    singles: NDArray[np.int64]
    """The other samples that have features."""
    spread: float
    """The spread of its deals, scaled to the rules for which `race` is kept."""
    pace: float


class TDLearner:
    """Trains the net by TD(lambda) and Adam, from the arrays in `start` or else from random weights."""

    FEATURES = arrays.FEATURES

    state: dict[str, NDArray[Any]]
    """All that has been learned. Unfinished trainings are saved under these keys, so they must not change.

    `table` and `dense` are the weights as `gradient.py` lays them out, and `table_square` and `dense_square`
    are Adam's mean squares. `race` and `computed_share` are as in `NetArrays`. `is_used` marks the table
    rows that the starting net had already learned. `progress` is that of the latest round. `variance_model` is
    the model of `weighting.py`.
    """

    def __init__(self, rules: Any, start: Tables | None, seed: int) -> None:
        self._scale = point_scale(rules)
        self._lowest_first_rate = _WARM_RATE if start else _COLD_RATE

        table = _floats(TABLE_ROWS, EMBEDDING_SIZE)
        dense = _floats(DENSE_ROWS, HIDDEN_SIZE)
        spread_and_pace = np.array(DEFAULT_SPREAD_AND_PACE) * self._scale / DEFAULT_SPREAD_AND_PACE[0]
        computed_share = np.ones(1)
        is_used = np.zeros(TABLE_ROWS, np.bool_)
        if start:
            table[:] = start["table"] / TABLE_SCALE
            dense[:BIAS_ROW] = _deinterleaved(start["layer"]) / LAYER_SCALE
            dense[BIAS_ROW:] = start["last"]
            spread_and_pace[:] = start["race"] * self._scale / (start["race_scale"][0] or self._scale)
            computed_share[:] = start["computed_share"]
            is_used[:] = table.any(axis=1)
        else:
            rng = np.random.default_rng(seed)
            dense[:] = rng.uniform(-0.25, 0.25, dense.shape)
            table[:] = rng.uniform(-0.015, 0.015, table.shape)
        self.state = {
            "table": table,
            "dense": dense,
            "race": spread_and_pace,
            "computed_share": computed_share,
            "table_square": _floats(TABLE_ROWS, EMBEDDING_SIZE, value=_FIRST_TABLE_SQUARE),
            "dense_square": _floats(DENSE_ROWS, HIDDEN_SIZE, value=_FIRST_DENSE_SQUARE),
            "table_momentum": _floats(TABLE_ROWS, EMBEDDING_SIZE),
            "dense_momentum": _floats(DENSE_ROWS, HIDDEN_SIZE),
            "is_used": is_used,
            "progress": np.zeros(1),
            "variance_model": _floats(TABLE_ROWS),
        }

        self._table_gradient = _floats(TABLE_ROWS, EMBEDDING_SIZE)
        self._dense_gradient = _floats(PARTS * DENSE_ROWS, HIDDEN_SIZE)
        self._branch_ends = np.zeros((_BUFFERS, *_BRANCH_ENDS_SHAPE), np.int64)
        self._games = np.zeros((_BUFFERS, GAME_FACTS))
        self._sample_rows = np.zeros((_BUFFERS, _BUFFER_SIZE, ROWS_PER_POSITION), np.uint16)
        self._samples = np.zeros((_BUFFERS, _BUFFER_SIZE, SAMPLE_COLUMNS), np.float32)
        self._targets = np.zeros((_BUFFERS, _BUFFER_SIZE), np.float32)

    def tables(self) -> Tables:
        """Return the weights as they now stand, quantised, for the `Array`s of `NetArrays`.

        A table row that no sample has used is given as zeros, and not as its random starting weights.
        """
        state = self.state
        has_been_trained = state["table_square"][:, 0] != np.float32(_FIRST_TABLE_SQUARE)
        is_used = state["is_used"] | has_been_trained
        row_scales = is_used[:, None] * np.float32(TABLE_SCALE)
        return {
            "table": _quantised(state["table"] * row_scales),
            "layer": _quantised(_interleaved(state["dense"][:BIAS_ROW]) * LAYER_SCALE),
            "last": state["dense"][BIAS_ROW:].copy(),
            "race": state["race"].copy(),
            "race_scale": np.array([self._scale]),
            "computed_share": state["computed_share"].copy(),
        }

    def notebook(self, place: int) -> Tables:
        """Return the buffer with the index `place`, as arrays for the `Scratch`es of `NetArrays`."""
        self._branch_ends[place] = 0
        return {
            "line_of_play": np.zeros(1, np.int64),
            "branch_facts": np.zeros(BRANCH_FACTS, np.int64),
            "branch_ends": self._branch_ends[place],
            "noted_rows": self._sample_rows[place],
            "noted": self._samples[place],
            "noted_game": self._games[place],
            "mark": np.zeros(1, np.int64),
        }

    def review(self, place: int, tables: Tables, deals: Deals, progress: float) -> _Lesson:
        """Set the targets of the samples in one buffer. `progress` runs from 0 to 1 over the whole training."""
        samples, game = self._samples[place], self._games[place]
        deal_ends = deals.marks[deals.marks <= _BUFFER_SIZE]  # A deal that overflowed the buffer is dropped.
        fixed_deals = int(game[arrays.DEALS])
        target = 0 if fixed_deals else int(game[arrays.TARGET])
        earlier_deals = _earlier_deals(deals)
        max_deals = int(game[arrays.MAX_DEALS])
        batch = PlayedBatch(
            samples=samples,
            targets=self._targets[place],
            siblings=np.full(deal_ends.max(initial=0), NO_SIBLING, np.int64),
            branch_ends=self._branch_ends[place],
            deal_ends=deal_ends,
            totals_before=deals.before,
            totals_after=deals.after,
            ends_game=deals.is_last,
            deals_left=np.maximum(min(fixed_deals, max_deals) - earlier_deals, 1 if fixed_deals else 0),
            deals_allowed=max_deals - earlier_deals,
            players=int(game[arrays.PLAYERS]),
            target_score=target,
            spread=float(game[arrays.SPREAD]),
            pace=float(game[arrays.PACE]),
            td_lambda=_FIRST_LAMBDA + (_LAST_LAMBDA - _FIRST_LAMBDA) * progress,
        )
        run_compiled(set_targets, batch)
        is_single = samples[: len(batch.siblings), BANKED] != np.float32(NOT_FROM_NET)
        branches = np.flatnonzero(is_single & (batch.siblings != NO_SIBLING))
        siblings = np.stack([batch.siblings[branches], branches], axis=1)
        is_single[siblings] = False
        spread, pace = _spread_and_pace(deals.after - deals.before, target)
        to_own_rules = self._scale / game[arrays.SCALE]
        offset = place * _BUFFER_SIZE
        return _Lesson(
            siblings + offset, np.flatnonzero(is_single) + offset, spread * to_own_rules, pace * to_own_rules
        )

    def learn(self, lessons: Sequence[_Lesson], seed: int, progress: float) -> None:
        """Make one pass over a round's samples."""
        rng = np.random.default_rng(seed)
        # The variance model learns from the pairs in this order, so those of one game must not come in a row.
        siblings = rng.permutation(np.concatenate([lesson.siblings for lesson in lessons]))
        singles = rng.permutation(np.concatenate([lesson.singles for lesson in lessons]))
        singles = singles[: 2 * int(_SHARE_OF_SINGLES * len(singles) / 2)]
        twos = np.concatenate([siblings, singles.reshape(-1, 2)])
        order = rng.permutation(len(twos))
        difference_weights = np.zeros(len(twos), np.float32)
        difference_weights[: len(siblings)] = _DIFFERENCE_WEIGHT * self._weights_of(siblings)
        epoch = self.epoch(twos[order].ravel(), difference_weights[order], self._learning_rate(progress))
        self.state["progress"][0] = progress
        run_in_steps(gradient.train_part, epoch, gradient.steps_of(epoch), PARTS)

        # The median is used because, among many rule sets, a few have freak scores.
        measured = np.round(np.median([(lesson.spread, lesson.pace) for lesson in lessons], axis=0))
        self.state["race"] += _WIN_MODEL_RATE * (measured - self.state["race"])
        self.state["computed_share"][0] = min(self.state["computed_share"][0] + _COMPUTED_SHARE_STEP, 1.0)

    def _weights_of(self, siblings: NDArray[np.int64]) -> NDArray[np.float64]:
        """Return a weight for each pair of siblings, and teach the variance model the errors that the net made."""
        samples = self._samples.reshape(-1, SAMPLE_COLUMNS)
        outputs = samples[siblings, VALUE] - samples[siblings, BANKED]
        errors = outputs[:, 1] - outputs[:, 0] - self._targets.reshape(-1)[siblings[:, 1]]
        rows = self._sample_rows.reshape(-1, ROWS_PER_POSITION)
        return weights_of_pairs(self.state["variance_model"], rows, siblings, errors)

    def _learning_rate(self, progress: float) -> float:
        """Return the rate for this round. The net gains most of its strength as the rate falls."""
        # A learner is not told the length of the training, but the progress of one round shows it.
        progress_of_a_round = progress - self.state["progress"].item()
        total_rounds = 1 / progress_of_a_round if progress_of_a_round > 0 else 0
        first_rate = _RATE_OF_ONE_ROUND * math.sqrt(total_rounds)
        first_rate = min(max(first_rate, self._lowest_first_rate), _HIGHEST_RATE)
        return _LAST_RATE + (first_rate - _LAST_RATE) * (1 - progress) * (1 - progress)

    def epoch(self, order: NDArray[np.int64], difference_weights: Floats, learning_rate: float) -> Epoch:
        """Return the arrays for one pass over the samples with these indices."""
        return Epoch(
            table=self.state["table"],
            table_gradient=self._table_gradient,
            table_square=self.state["table_square"],
            table_momentum=self.state["table_momentum"],
            dense_momentum=self.state["dense_momentum"],
            dense=self.state["dense"],
            dense_gradient=self._dense_gradient,
            dense_square=self.state["dense_square"],
            transposed=aligned(self.state["dense"][:BIAS_ROW].T),
            embedding_gradient=_floats(MINIBATCH_SIZE, EMBEDDING_SIZE),
            minibatch_rows=np.zeros((MINIBATCH_SIZE, ROWS_PER_POSITION), np.uint16),
            is_touched=np.zeros(TABLE_ROWS, np.bool_),
            touched_rows=np.zeros((PARTS, TABLE_ROWS), np.uint16),
            embedding=_floats(2 * PARTS, EMBEDDING_SIZE),
            hidden_gradient=_floats(PARTS, HIDDEN_SIZE),
            rows=self._sample_rows.reshape(-1, ROWS_PER_POSITION),
            targets=self._targets.reshape(-1),
            order=order,
            difference_weights=difference_weights,
            learning_rate=learning_rate,
        )


def _earlier_deals(deals: Deals) -> NDArray[np.int64]:
    """Return, for each deal, how many deals of its game came before it."""
    game = np.cumsum(deals.is_last) - deals.is_last
    return np.asarray(np.arange(len(game)) - np.searchsorted(game, game), np.int64)


def _spread_and_pace(deal_points: NDArray[np.int64], target: int) -> tuple[float, float]:
    """Return the spread and the pace of some deals, whose points are by deal and side."""
    margins = deal_points[:, 0] - deal_points[:, 1:].mean(axis=1)
    spread = max(float(np.sqrt(np.mean(margins * margins))), _SMALLEST_SPREAD)
    # Under odd rules the mean can be 0 or less, so a game is assumed to last at most twenty deals.
    return spread, max(float(deal_points.mean()), target / 20, 1.0)


def _floats(*shape: int, value: float = 0.0) -> Floats:
    return aligned(np.full(shape, value, np.float32))


def _quantised(weights: Floats) -> NDArray[np.int16]:
    """Return weights that are already scaled, rounded to 16-bit integers."""
    return aligned(np.rint(weights.clip(-32767, 32767)).astype(np.int16))


def _interleaved(weights: NDArray[Any]) -> NDArray[Any]:
    """Return the hidden layer's weights as `lanes.times` needs them: rows `a b` and `c d` give `a c b d`."""
    return weights.reshape(-1, 2, HIDDEN_SIZE).transpose(0, 2, 1).reshape(EMBEDDING_SIZE // 2, -1)


def _deinterleaved(layer: NDArray[Any]) -> NDArray[Any]:
    """Undo `_interleaved`, and return one row for each embedding unit."""
    return layer.reshape(-1, HIDDEN_SIZE, 2).transpose(0, 2, 1).reshape(EMBEDDING_SIZE, -1)
