"""Do arithmetic on whole rows of a table at once, in the processor's vector (SIMD) registers.

A table is a 2-D array of int16 or float32. A vector is one row of it, and each item of a vector is a lane.
`width` is the number of lanes, which must be a constant power of two.

Vectors have `+`, `-` and `*`, and vectors of floats also have `/`. The right operand is a vector of the same
kind or a number. Integers wrap, and floating-point operations are never fused or reordered, so every
processor gives the same bits.

The functions here are reference implementations, which the interpreter runs. In compiled code,
`backend.lanes` replaces each call with vector instructions that give the same result.
"""

import ctypes
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[Any]


def get(table: NDArray[Any], row: int, width: int) -> Vector:
    """Return a copy of one row. Raise IndexError if there is no such row, or if it is not `width` wide."""
    if table.shape[1] != width or not 0 <= row < len(table):
        raise IndexError("no such row")
    return np.array(table[row])


def put(table: NDArray[Any], row: int, vector: Vector) -> None:
    """Store a vector in one row of a table. Raise IndexError as `get` does."""
    get(table, row, len(vector))  # This checks the row and the width.
    table[row] = vector


def load(address: int, width: int) -> Vector:
    """Return a copy of the floats at an address. Nothing checks that they are yours to read."""
    return np.array((ctypes.c_float * width).from_address(int(address)), np.float32)


def store(address: int, vector: Vector) -> None:
    """Store a vector of floats at an address. Nothing checks that the memory is yours to write."""
    ctypes.memmove(int(address), vector.astype(np.float32).tobytes(), 4 * len(vector))


def filled(number: float, width: int) -> Vector:
    """Return a vector of floats that has this number in every lane."""
    return np.full(width, number, np.float32)


def sum_of(table: NDArray[Any], rows: tuple[int, ...], width: int) -> Vector:
    """Return the sum of these rows of a table, added from the first to the last."""
    vector = get(table, rows[0], width)
    for row in rows[1:]:
        vector += get(table, row, width)
    return vector


def digits(word: int) -> Vector:
    """Return the sixteen hexadecimal digits of a word as int16 lanes, the lowest digit first."""
    return np.array([(word >> shift) & 15 for shift in range(0, 64, 4)], np.int16)


def lane(vector: Vector, index: int) -> int:
    """Return one lane of a vector of int16. An index beyond the last lane goes round again."""
    return int(vector[index % len(vector)])


def column(vectors: tuple[Vector, ...], index: int) -> tuple[int, ...]:
    """Return the same `lane` of each of these vectors."""
    return tuple(lane(vector, index) for vector in vectors)


def look_up(items: NDArray[np.int8], indices: Vector) -> Vector:
    """Return the item at each index, as a vector of int16. An index past either end counts as that end."""
    return items.take(indices, mode="clip").astype(np.int16)


def maximum(first: Vector, second: Vector | float) -> Vector:
    """Return the larger of the two items in each lane. `second` may be a number."""
    return np.where(first > second, first, second).astype(first.dtype)


@overload
def minimum(first: Vector, second: Vector | float) -> Vector: ...
@overload
def minimum(first: int, second: int) -> int: ...
def minimum(first: Any, second: Any) -> Any:
    """Return the smaller of the two items in each lane. `second` may be a number, and then `first` may be an int."""
    if not isinstance(first, np.ndarray):
        return min(int(first), int(second))
    return np.where(first > second, second, first).astype(first.dtype)


def where_above(first: Vector, second: Vector, vector: Vector) -> Vector:
    """Return `vector` in the lanes where `first` is greater than `second`, and zero in the others."""
    return np.where(first > second, vector, 0)


def digits_above(first: Vector, second: Vector) -> int:
    """Return a word with a hexadecimal digit for each of sixteen lanes: 1 where `first` is greater, and else 0."""
    return sum(1 << 4 * lane for lane in np.flatnonzero(first > second).tolist())


def largest(vector: Vector) -> float:
    """Return the largest item of a vector of floats."""
    while len(vector) > 1:
        half = len(vector) // 2
        vector = maximum(vector[:half], vector[half:])
    return float(vector[0])


def sqrt(vector: Vector) -> Vector:
    """Return the square root of each lane of a vector of floats."""
    return np.asarray(np.sqrt(vector))


def total(vector: Vector) -> float:
    """Return the sum of a vector of floats. The upper half is added to the lower until one lane is left."""
    while len(vector) > 1:
        half = len(vector) // 2
        vector = vector[:half] + vector[half:]
    return float(vector[0])


def times(vector: Vector, pairs: NDArray[Any], width: int) -> Vector:
    """Return an int16 vector times an int16 matrix, as `width` floats. The sums wrap at 32 bits.

    `pairs` is the matrix with the rows of each two inputs interleaved, as the processor's multiply-and-add
    instruction wants them: `pairs[i // 2, 2 * j + i % 2]` is the weight from input i to output j.
    """
    weights = pairs.reshape(len(vector) // 2, width, 2).astype(np.int64)
    products = weights * vector.reshape(-1, 1, 2)  # The axes are the pair, the output, and the pair's input.
    sums = products.sum(axis=(0, 2)).astype(np.int32)
    return np.asarray(sums, np.float32)


def as_floats(vector: Vector) -> Vector:
    """Return a vector of int16 as one of floats."""
    return vector.astype(np.float32)
