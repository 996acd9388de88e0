"""The net in floats, its gradient, and RMSprop."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.api import inline, lanes
from strategies.expert.features import ROWS_A_POSITION
from strategies.expert.net import BIAS, NARROW, NARROW_FLOOR, OUTPUT, WIDE, WIDE_FLOOR

Floats = NDArray[np.float32]
BATCH = 1024
# The rows of `dense`: one for each wide unit, then the narrow layer's bias and output weights.
DENSE_ROWS = WIDE + 2
_WIDE_FLOOR = WIDE_FLOOR.astype(np.float32)
_MEMORY = 0.99
_EPSILON = 1e-3
# Errors beyond this many spreads count as this many, so that one freak deal cannot upset the weights.
_LARGEST_ERROR = 4.0


@dataclass(frozen=True)
class Lesson:
    """Weights, each with the sum of its gradients and their mean square; and the positions to learn."""

    table: Floats
    table_slope: Floats
    table_square: Floats
    dense: Floats
    dense_slope: Floats
    dense_square: Floats
    turned: Floats
    """The middle layer, transposed."""
    touched: NDArray[np.bool_]
    wide: Floats
    narrow: Floats
    rows: NDArray[np.uint16]
    targets: Floats
    order: NDArray[Any]
    rate: float


def study(lesson: Lesson) -> None:
    """One pass over the positions in `order`."""
    for first in range(0, len(lesson.order) - BATCH // 2, BATCH):
        add_slopes(lesson, first, min(first + BATCH, len(lesson.order)))
        _descend(lesson)


def add_slopes(lesson: Lesson, first: int, end: int) -> None:
    """Add the gradient of half the squared error of these positions."""
    for unit in range(WIDE):
        for other in range(NARROW):
            lesson.turned[other, unit] = lesson.dense[unit, other]
    for place in range(first, end):
        _add_slope(lesson, lesson.order[place])


@inline
def _add_slope(lesson: Lesson, position: int) -> None:
    table, dense, slope, rows = lesson.table, lesson.dense, lesson.dense_slope, lesson.rows[position]
    wide_floor, narrow_floor = lanes.get(_WIDE_FLOOR, 0, WIDE), lanes.get(NARROW_FLOOR, 0, NARROW)
    sums = lanes.get(table, rows[0], WIDE)
    for column in range(1, ROWS_A_POSITION):
        sums += lanes.get(table, rows[column], WIDE)
    lanes.put(lesson.wide, 0, lanes.maximum(sums, wide_floor))
    wide, narrow = lesson.wide[0], lanes.get(dense, WIDE + BIAS, NARROW)
    for unit in range(0, WIDE, 2):
        narrow += (
            lanes.get(dense, unit, NARROW) * wide[unit] + lanes.get(dense, unit + 1, NARROW) * wide[unit + 1]
        )
    active, output = lanes.maximum(narrow, narrow_floor), lanes.get(dense, WIDE + OUTPUT, NARROW)
    error = lanes.total(active * output) - float(lesson.targets[position])
    error = min(max(error, -_LARGEST_ERROR), _LARGEST_ERROR)

    narrow_slope = lanes.where_above(narrow, narrow_floor, output * error)
    lanes.put(slope, WIDE + OUTPUT, lanes.get(slope, WIDE + OUTPUT, NARROW) + active * error)
    lanes.put(slope, WIDE + BIAS, lanes.get(slope, WIDE + BIAS, NARROW) + narrow_slope)
    for unit in range(WIDE):
        lanes.put(slope, unit, lanes.get(slope, unit, NARROW) + narrow_slope * wide[unit])
    lanes.put(lesson.narrow, 0, narrow_slope)
    back, turned = lesson.narrow[0], lesson.turned
    wide_slope = lanes.get(turned, 0, WIDE) * back[0]
    for unit in range(1, NARROW):
        wide_slope += lanes.get(turned, unit, WIDE) * back[unit]
    wide_slope = lanes.where_above(lanes.get(lesson.wide, 0, WIDE), wide_floor, wide_slope)
    table_slope, touched = lesson.table_slope, lesson.touched
    for column in range(ROWS_A_POSITION):
        row = rows[column]
        lanes.put(table_slope, row, lanes.get(table_slope, row, WIDE) + wide_slope)
        touched[row] = True


def _descend(lesson: Lesson) -> None:
    """A row that no position switched on is left alone."""
    for row in range(len(lesson.table)):
        if lesson.touched[row]:
            lesson.touched[row] = False
            slope = lanes.get(lesson.table_slope, row, WIDE)
            square, step = _step(slope, lanes.get(lesson.table_square, row, WIDE), lesson.rate)
            lanes.put(lesson.table, row, lanes.get(lesson.table, row, WIDE) - step)
            lanes.put(lesson.table_square, row, square)
            lanes.put(lesson.table_slope, row, slope * 0.0)
    for row in range(DENSE_ROWS):
        dense_slope = lanes.get(lesson.dense_slope, row, NARROW)
        dense_square, dense_step = _step(
            dense_slope, lanes.get(lesson.dense_square, row, NARROW), lesson.rate
        )
        lanes.put(lesson.dense, row, lanes.get(lesson.dense, row, NARROW) - dense_step)
        lanes.put(lesson.dense_square, row, dense_square)
        lanes.put(lesson.dense_slope, row, dense_slope * 0.0)


@inline
def _step(slope: Floats, square: Floats, rate: float) -> tuple[Floats, Floats]:
    square = square * _MEMORY + (slope * slope + _EPSILON**2) * (1 - _MEMORY)
    return square, slope * rate / lanes.sqrt(square)
