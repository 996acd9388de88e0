"""Fit the net to its targets, by backpropagation of the squared error and RMSprop.

Training keeps the weights as floats, in two arrays. `table` is the embedding table. `dense` has one row of
hidden-layer weights for each embedding unit, then a row of biases and a row of output weights.

All arithmetic goes through `lanes` in a fixed order, so every processor trains the same net.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.api import inline, lanes
from strategies.expert.net import (
    BIAS,
    EMBEDDING_FLOOR,
    EMBEDDING_SIZE,
    HIDDEN_FLOOR,
    HIDDEN_SIZE,
    OUTPUT,
    ROWS_PER_POSITION,
)

Floats = NDArray[np.float32]
BIAS_ROW, OUTPUT_ROW = EMBEDDING_SIZE + BIAS, EMBEDDING_SIZE + OUTPUT
DENSE_ROWS = EMBEDDING_SIZE + 2

_MINIBATCH_SIZE = 1024
_EMBEDDING_FLOOR = EMBEDDING_FLOOR.astype(np.float32)
# RMSprop keeps this share of a mean square at each step, and adds the square of epsilon to keep it above 0.
_DECAY = 0.99
_EPSILON = 1e-3
# An error is clipped to this many spreads, so that one freak deal cannot upset the weights.
_LARGEST_ERROR = 4.0


@dataclass(frozen=True)
class Epoch:
    """All that one pass over some samples reads and writes. It is the argument for `run_compiled`."""

    table: Floats
    table_gradient: Floats
    """The gradient, summed over the minibatch so far."""
    table_square: Floats
    """RMSprop's running mean of the squared gradient."""
    dense: Floats
    dense_gradient: Floats
    dense_square: Floats
    transposed: Floats
    """Room for the hidden layer's weights, transposed for the backward pass."""
    touched: NDArray[np.bool_]
    """Whether each row of the table has been used in this minibatch."""
    embedding: Floats
    """Room for one vector, since single numbers can be read only from an array."""
    hidden_gradient: Floats
    """Room for another."""
    rows: NDArray[np.uint16]
    """The feature rows of each sample."""
    targets: Floats
    """The output that the net should give for each sample."""
    order: NDArray[Any]
    """The indices of the samples to learn from, shuffled."""
    learning_rate: float


def train_epoch(epoch: Epoch) -> None:
    """Take one step for each minibatch of the samples. A last one of half the size or less is left out."""
    samples = len(epoch.order)
    for start in range(0, samples - _MINIBATCH_SIZE // 2, _MINIBATCH_SIZE):
        add_gradients(epoch, start, min(start + _MINIBATCH_SIZE, samples))
        _descend(epoch)


def add_gradients(epoch: Epoch, start: int, end: int) -> None:
    """Add the gradient of half the squared error, for the samples in `epoch.order[start:end]`."""
    for embedding_unit in range(EMBEDDING_SIZE):
        for hidden_unit in range(HIDDEN_SIZE):
            epoch.transposed[hidden_unit, embedding_unit] = epoch.dense[embedding_unit, hidden_unit]
    for index in range(start, end):
        sample = epoch.order[index]
        rows = epoch.rows[sample]
        hidden_input = _forward(epoch, rows)
        _backward_to_dense(epoch, hidden_input, float(epoch.targets[sample]))
        _backward_to_table(epoch, rows)


@inline
def _forward(epoch: Epoch, rows: NDArray[np.uint16]) -> Floats:
    """Leave a sample's embedding in `epoch.embedding`, and return the hidden layer before its ReLU."""
    table, dense = epoch.table, epoch.dense
    sums = lanes.get(table, rows[0], EMBEDDING_SIZE)
    for column in range(1, ROWS_PER_POSITION):
        sums += lanes.get(table, rows[column], EMBEDDING_SIZE)
    lanes.put(epoch.embedding, 0, lanes.maximum(sums, lanes.get(_EMBEDDING_FLOOR, 0, EMBEDDING_SIZE)))

    embedding = epoch.embedding[0]
    hidden_input = lanes.get(dense, BIAS_ROW, HIDDEN_SIZE)
    # Taking two units at a time halves the chain of additions that must wait for each other.
    for unit in range(0, EMBEDDING_SIZE, 2):
        first = lanes.get(dense, unit, HIDDEN_SIZE) * embedding[unit]
        second = lanes.get(dense, unit + 1, HIDDEN_SIZE) * embedding[unit + 1]
        hidden_input += first + second
    return hidden_input


@inline
def _backward_to_dense(epoch: Epoch, hidden_input: Floats, target: float) -> None:
    """Add one sample's gradient for `dense`, and leave that of `hidden_input` in `epoch.hidden_gradient`."""
    floor = lanes.get(HIDDEN_FLOOR, 0, HIDDEN_SIZE)
    hidden = lanes.maximum(hidden_input, floor)
    output_weights = lanes.get(epoch.dense, OUTPUT_ROW, HIDDEN_SIZE)
    error = lanes.total(hidden * output_weights) - target
    error = min(max(error, -_LARGEST_ERROR), _LARGEST_ERROR)

    hidden_gradient = lanes.where_above(hidden_input, floor, output_weights * error)
    gradient = epoch.dense_gradient
    embedding = epoch.embedding[0]
    lanes.put(gradient, OUTPUT_ROW, lanes.get(gradient, OUTPUT_ROW, HIDDEN_SIZE) + hidden * error)
    lanes.put(gradient, BIAS_ROW, lanes.get(gradient, BIAS_ROW, HIDDEN_SIZE) + hidden_gradient)
    for unit in range(EMBEDDING_SIZE):
        lanes.put(gradient, unit, lanes.get(gradient, unit, HIDDEN_SIZE) + hidden_gradient * embedding[unit])
    lanes.put(epoch.hidden_gradient, 0, hidden_gradient)


@inline
def _backward_to_table(epoch: Epoch, rows: NDArray[np.uint16]) -> None:
    """Carry `epoch.hidden_gradient` back to the embedding, and add it to each of the sample's `rows`."""
    hidden_gradient = epoch.hidden_gradient[0]
    transposed = epoch.transposed
    gradient = lanes.get(transposed, 0, EMBEDDING_SIZE) * hidden_gradient[0]
    for unit in range(1, HIDDEN_SIZE):
        gradient += lanes.get(transposed, unit, EMBEDDING_SIZE) * hidden_gradient[unit]
    embedding = lanes.get(epoch.embedding, 0, EMBEDDING_SIZE)
    gradient = lanes.where_above(embedding, lanes.get(_EMBEDDING_FLOOR, 0, EMBEDDING_SIZE), gradient)

    table_gradient, touched = epoch.table_gradient, epoch.touched
    for column in range(ROWS_PER_POSITION):
        row = rows[column]
        lanes.put(table_gradient, row, lanes.get(table_gradient, row, EMBEDDING_SIZE) + gradient)
        touched[row] = True


def _descend(epoch: Epoch) -> None:
    """Take one step of RMSprop, and clear the gradients. A table row that no sample used is left alone."""
    for row in range(len(epoch.table)):
        if epoch.touched[row]:
            epoch.touched[row] = False
            _descend_table_row(epoch, row)
    for row in range(DENSE_ROWS):
        _descend_dense_row(epoch, row)


# The next two functions cannot be one, because the width of a vector must be a constant.


@inline
def _descend_table_row(epoch: Epoch, row: int) -> None:
    gradient = lanes.get(epoch.table_gradient, row, EMBEDDING_SIZE)
    square = lanes.get(epoch.table_square, row, EMBEDDING_SIZE)
    square, step = _rmsprop(gradient, square, epoch.learning_rate)
    lanes.put(epoch.table, row, lanes.get(epoch.table, row, EMBEDDING_SIZE) - step)
    lanes.put(epoch.table_square, row, square)
    lanes.put(epoch.table_gradient, row, gradient * 0.0)


@inline
def _descend_dense_row(epoch: Epoch, row: int) -> None:
    gradient = lanes.get(epoch.dense_gradient, row, HIDDEN_SIZE)
    square = lanes.get(epoch.dense_square, row, HIDDEN_SIZE)
    square, step = _rmsprop(gradient, square, epoch.learning_rate)
    lanes.put(epoch.dense, row, lanes.get(epoch.dense, row, HIDDEN_SIZE) - step)
    lanes.put(epoch.dense_square, row, square)
    lanes.put(epoch.dense_gradient, row, gradient * 0.0)


@inline
def _rmsprop(gradient: Floats, mean_square: Floats, learning_rate: float) -> tuple[Floats, Floats]:
    """Return the new mean square of the gradient, and the step to subtract from the weights."""
    mean_square = mean_square * _DECAY + (gradient * gradient + _EPSILON**2) * (1 - _DECAY)
    return mean_square, gradient * learning_rate / lanes.sqrt(mean_square)
