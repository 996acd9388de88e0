"""Fit the net to its targets, by backpropagation of the squared error and Adam.

Training keeps the weights as floats, in two arrays. `table` is the embedding table. `dense` has one row of
hidden-layer weights for each embedding unit, then a row of biases and a row of output weights.

Samples come two by two. In a pair of siblings, the second has the difference between the two as its target.
Other samples are put side by side only to be handled alike.

Each minibatch takes two steps, and each step has PARTS parts that threads can share:

1. A part takes some of the samples, and carries their errors back as far as the embedding.
2. A part takes some of the feature columns, which no other column shares a grid with. It adds the samples'
   gradients to those rows of the table, and moves them. It also moves some rows of `dense`.

All arithmetic goes through `lanes` in a fixed order, so any processor and any number of threads train the same net.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.api import inline, lanes
from strategies.expert.arrays import BIAS, EMBEDDING_SIZE, HIDDEN_SIZE, OUTPUT, ROWS_PER_POSITION
from strategies.expert.features.ranks import NATURAL_RANKS
from strategies.expert.net import EMBEDDING_FLOOR, HIDDEN_FLOOR

Floats = NDArray[np.float32]
BIAS_ROW, OUTPUT_ROW = EMBEDDING_SIZE + BIAS, EMBEDDING_SIZE + OUTPUT
DENSE_ROWS = EMBEDDING_SIZE + 2

COLUMNS_A_PART = NATURAL_RANKS
PARTS = ROWS_PER_POSITION // COLUMNS_A_PART
MINIBATCH_SIZE = 2048
_EMBEDDING_FLOOR = EMBEDDING_FLOOR.astype(np.float32)
# At each step Adam keeps these shares of the mean square and of the momentum. The square of epsilon keeps the mean
# square above 0. Without momentum, the many rows that most positions share would overshoot together at every step.
_DECAY, _MOMENTUM = 0.99, 0.9
_EPSILON = 1e-3
# An error is clipped to this many spreads, so that one freak deal cannot upset the weights.
_LARGEST_ERROR = 4.0


@dataclass(frozen=True)
class Epoch:
    """All that one pass over some samples reads and writes. It is the argument for `run_in_steps`."""

    table: Floats
    table_gradient: Floats
    """The gradient, summed over the minibatch so far."""
    table_square: Floats
    """Adam's running mean of the squared gradient."""
    table_momentum: Floats
    """The running mean of the gradient itself."""
    dense: Floats
    dense_gradient: Floats
    """DENSE_ROWS rows for each part, which hold the gradient of that part's samples."""
    dense_square: Floats
    dense_momentum: Floats
    transposed: Floats
    """The hidden layer's weights, transposed for the backward pass."""
    embedding_gradient: Floats
    """The gradient at the embedding, for each sample of the minibatch."""
    minibatch_rows: NDArray[np.uint16]
    """The feature rows of the minibatch, side by side, so that the second step need not seek them out again."""
    is_touched: NDArray[np.bool_]
    """Whether each row of the table has been used in this minibatch."""
    touched_rows: NDArray[np.uint16]
    """Room for each part to list those rows."""
    embedding: Floats
    """Room for two vectors for each part, since single numbers can be read only from an array."""
    hidden_gradient: Floats
    """Room for one more for each part."""
    rows: NDArray[np.uint16]
    """The feature rows of each sample."""
    targets: Floats
    """The output that the net should give for each sample."""
    order: NDArray[Any]
    """The indices of the samples to learn from, shuffled two by two."""
    difference_weights: Floats
    """For each two in `order`, the weight of the error in their difference, or 0 if they are not siblings."""
    learning_rate: float


def steps_of(epoch: Epoch) -> int:
    """Return the number of steps in the epoch. A last minibatch of half the size or less is left out."""
    return 2 * ((len(epoch.order) + MINIBATCH_SIZE // 2 - 1) // MINIBATCH_SIZE)


def train_part(epoch: Epoch, step: int, part: int) -> None:
    """Do one part of one step."""
    start = step // 2 * MINIBATCH_SIZE
    size = min(len(epoch.order) - start, MINIBATCH_SIZE)
    if step % 2 == 0:
        backpropagate(epoch, start, size, part)
        return
    touched = add_table_gradients(epoch, size, part)
    for index in range(touched):
        _descend_table_row(epoch, epoch.touched_rows[part, index])
    for row in range(part, DENSE_ROWS, PARTS):
        _descend_dense_row(epoch, row)


def backpropagate(epoch: Epoch, start: int, size: int, part: int) -> None:
    """Find the gradient of half the squared error, for this part's share of the minibatch at `start`."""
    first, end = 2 * (part * size // (2 * PARTS)), 2 * ((part + 1) * size // (2 * PARTS))
    # Copying first, in a tight loop, lets the processor fetch several scattered samples from memory at once.
    for place in range(first, end):
        source, target = epoch.rows[epoch.order[start + place]], epoch.minibatch_rows[place]
        for column in range(ROWS_PER_POSITION):
            target[column] = source[column]
    for place in range(first, end, 2):
        first_input = _forward(epoch, 2 * part, epoch.minibatch_rows[place])
        second_input = _forward(epoch, 2 * part + 1, epoch.minibatch_rows[place + 1])
        first_error, second_error = _errors(
            epoch, start + place, _output(epoch, first_input), _output(epoch, second_input)
        )
        _backward_to_dense(epoch, part, 2 * part, first_input, first_error)
        _backward_to_embedding(epoch, part, 2 * part, place)
        _backward_to_dense(epoch, part, 2 * part + 1, second_input, second_error)
        _backward_to_embedding(epoch, part, 2 * part + 1, place + 1)


@inline
def _errors(epoch: Epoch, place: int, first_output: float, second_output: float) -> tuple[float, float]:
    """Return the gradient at the output for the two samples from this place of `order`."""
    first_error = _clipped(first_output - epoch.targets[epoch.order[place]])
    second_target = epoch.targets[epoch.order[place + 1]]
    weight = float(epoch.difference_weights[place // 2])
    if not weight:
        return first_error, _clipped(second_output - second_target)
    difference_error = weight * _clipped(second_output - first_output - second_target)
    return first_error - difference_error, difference_error


@inline
def _clipped(error: float) -> float:
    return min(max(error, -_LARGEST_ERROR), _LARGEST_ERROR)


@inline
def _output(epoch: Epoch, hidden_input: Floats) -> float:
    hidden = lanes.maximum(hidden_input, lanes.get(HIDDEN_FLOOR, 0, HIDDEN_SIZE))
    return lanes.total(hidden * lanes.get(epoch.dense, OUTPUT_ROW, HIDDEN_SIZE))


@inline
def _forward(epoch: Epoch, slot: int, rows: NDArray[np.uint16]) -> Floats:
    """Leave a sample's embedding in this row of `epoch.embedding`, and return the hidden layer before its ReLU."""
    table, dense = epoch.table, epoch.dense
    sums = lanes.get(table, rows[0], EMBEDDING_SIZE)
    for column in range(1, ROWS_PER_POSITION):
        sums += lanes.get(table, rows[column], EMBEDDING_SIZE)
    lanes.put(epoch.embedding, slot, lanes.maximum(sums, lanes.get(_EMBEDDING_FLOOR, 0, EMBEDDING_SIZE)))

    embedding = epoch.embedding[slot]
    hidden_input = lanes.get(dense, BIAS_ROW, HIDDEN_SIZE)
    # Taking two units at a time halves the chain of additions that must wait for each other.
    for unit in range(0, EMBEDDING_SIZE, 2):
        first = lanes.get(dense, unit, HIDDEN_SIZE) * embedding[unit]
        second = lanes.get(dense, unit + 1, HIDDEN_SIZE) * embedding[unit + 1]
        hidden_input += first + second
    return hidden_input


@inline
def _backward_to_dense(epoch: Epoch, part: int, slot: int, hidden_input: Floats, error: float) -> None:
    """Add one sample's gradient for `dense`, and leave that of `hidden_input` in `epoch.hidden_gradient`."""
    floor = lanes.get(HIDDEN_FLOOR, 0, HIDDEN_SIZE)
    hidden = lanes.maximum(hidden_input, floor)
    output_weights = lanes.get(epoch.dense, OUTPUT_ROW, HIDDEN_SIZE)
    hidden_gradient = lanes.where_above(hidden_input, floor, output_weights * error)
    gradient = epoch.dense_gradient[part * DENSE_ROWS : (part + 1) * DENSE_ROWS]
    embedding = epoch.embedding[slot]
    lanes.put(gradient, OUTPUT_ROW, lanes.get(gradient, OUTPUT_ROW, HIDDEN_SIZE) + hidden * error)
    lanes.put(gradient, BIAS_ROW, lanes.get(gradient, BIAS_ROW, HIDDEN_SIZE) + hidden_gradient)
    for unit in range(EMBEDDING_SIZE):
        lanes.put(gradient, unit, lanes.get(gradient, unit, HIDDEN_SIZE) + hidden_gradient * embedding[unit])
    lanes.put(epoch.hidden_gradient, part, hidden_gradient)


@inline
def _backward_to_embedding(epoch: Epoch, part: int, slot: int, place: int) -> None:
    """Carry `epoch.hidden_gradient` back to the embedding, for the sample in this place of the minibatch."""
    hidden_gradient = epoch.hidden_gradient[part]
    transposed = epoch.transposed
    gradient = lanes.get(transposed, 0, EMBEDDING_SIZE) * hidden_gradient[0]
    for unit in range(1, HIDDEN_SIZE):
        gradient += lanes.get(transposed, unit, EMBEDDING_SIZE) * hidden_gradient[unit]
    embedding = lanes.get(epoch.embedding, slot, EMBEDDING_SIZE)
    gradient = lanes.where_above(embedding, lanes.get(_EMBEDDING_FLOOR, 0, EMBEDDING_SIZE), gradient)
    lanes.put(epoch.embedding_gradient, place, gradient)


def add_table_gradients(epoch: Epoch, size: int, part: int) -> int:
    """Add each sample's gradient to its rows in this part's columns. List those rows, and return their number."""
    table_gradient, is_touched, touched_rows = (
        epoch.table_gradient,
        epoch.is_touched,
        epoch.touched_rows[part],
    )
    touched = 0
    for place in range(size):
        rows = epoch.minibatch_rows[place]
        gradient = lanes.get(epoch.embedding_gradient, place, EMBEDDING_SIZE)
        for column in range(part * COLUMNS_A_PART, (part + 1) * COLUMNS_A_PART):
            row = rows[column]
            lanes.put(table_gradient, row, lanes.get(table_gradient, row, EMBEDDING_SIZE) + gradient)
            # The row is always written, and kept only if it is new. That takes no branch.
            touched_rows[touched] = row
            touched += not is_touched[row]
            is_touched[row] = True
    return touched


# The next two functions cannot be one, because the width of a vector must be a constant.


@inline
def _descend_table_row(epoch: Epoch, row: int) -> None:
    """Take one step of Adam for a row of the table, and clear its gradient."""
    gradient = lanes.get(epoch.table_gradient, row, EMBEDDING_SIZE)
    square = lanes.get(epoch.table_square, row, EMBEDDING_SIZE)
    momentum = lanes.get(epoch.table_momentum, row, EMBEDDING_SIZE)
    square, momentum, step = _adam(gradient, square, momentum, epoch.learning_rate)
    lanes.put(epoch.table_momentum, row, momentum)
    lanes.put(epoch.table, row, lanes.get(epoch.table, row, EMBEDDING_SIZE) - step)
    lanes.put(epoch.table_square, row, square)
    lanes.put(epoch.table_gradient, row, gradient * 0.0)
    epoch.is_touched[row] = False


@inline
def _descend_dense_row(epoch: Epoch, row: int) -> None:
    """Do the same for a row of `dense`, whose gradient is the sum of those of all the parts."""
    gradient: lanes.Vector = lanes.get(epoch.dense, row, HIDDEN_SIZE) * 0.0
    for part_row in range(row, PARTS * DENSE_ROWS, DENSE_ROWS):
        part_gradient = lanes.get(epoch.dense_gradient, part_row, HIDDEN_SIZE)
        gradient += part_gradient
        lanes.put(epoch.dense_gradient, part_row, part_gradient * 0.0)
    square = lanes.get(epoch.dense_square, row, HIDDEN_SIZE)
    momentum = lanes.get(epoch.dense_momentum, row, HIDDEN_SIZE)
    square, momentum, step = _adam(gradient, square, momentum, epoch.learning_rate)
    lanes.put(epoch.dense_momentum, row, momentum)
    lanes.put(epoch.dense, row, lanes.get(epoch.dense, row, HIDDEN_SIZE) - step)
    lanes.put(epoch.dense_square, row, square)
    if row < EMBEDDING_SIZE:
        for hidden_unit in range(HIDDEN_SIZE):
            epoch.transposed[hidden_unit, row] = epoch.dense[row, hidden_unit]


@inline
def _adam(
    gradient: Floats, mean_square: Floats, momentum: Floats, rate: float
) -> tuple[Floats, Floats, Floats]:
    """Return the new mean square and momentum of the gradient, and the step to subtract from the weights."""
    mean_square = mean_square * _DECAY + (gradient * gradient + _EPSILON**2) * (1 - _DECAY)
    momentum = momentum * _MOMENTUM + gradient * (1 - _MOMENTUM)
    return mean_square, momentum, momentum * rate / lanes.sqrt(mean_square)
