"""Arithmetic on whole rows of a table, in vector registers. These are the twins of what `backend.lanes` emits.

A table is a 2-D array of int16 or float32, and a `width` is a constant power of two. Vectors have `+`, `-`, `*`
and, for floats, `/`, with each other or a number on the right. Integers wrap, and floats are never fused or
reordered, so every processor gives the same bits.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[Any]


def get(table: NDArray[Any], row: int, width: int) -> Vector:
    if table.shape[1] != width or not 0 <= row < len(table):
        raise IndexError("no such row")
    return np.array(table[row])


def put(table: NDArray[Any], row: int, vector: Vector) -> None:
    get(table, row, len(vector))
    table[row] = vector


def sum_of(table: NDArray[Any], rows: tuple[int, ...], width: int) -> Vector:
    """The sum of these rows, from the first to the last."""
    return sum((get(table, row, width) for row in rows[1:]), get(table, rows[0], width))


def maximum(first: Vector, second: Vector) -> Vector:
    return np.where(first > second, first, second)


def where_above(first: Vector, second: Vector, vector: Vector) -> Vector:
    """`vector` where `first` is above `second`, and zero elsewhere."""
    return np.where(first > second, vector, 0)


def sqrt(vector: Vector) -> Vector:
    return np.asarray(np.sqrt(vector))


def total(vector: Vector) -> float:
    """The sum of a vector of floats, by adding its halves again and again."""
    while len(vector) > 1:
        vector = vector[: len(vector) // 2] + vector[len(vector) // 2 :]
    return float(vector[0])


def times(vector: Vector, pairs: NDArray[Any], width: int) -> Vector:
    """An int16 vector times an int16 matrix, summed in 32 bits, as `width` floats.

    `pairs[i // 2, 2 * j + i % 2]` is the weight from input i to output j.
    """
    weights = pairs.reshape(len(vector) // 2, width, 2).astype(np.int64)
    return np.asarray((weights * vector.reshape(-1, 1, 2)).sum(axis=(0, 2)).astype(np.int32), np.float32)
