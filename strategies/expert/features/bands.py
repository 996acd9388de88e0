"""Turn a count or a number of points into a small index for a feature grid, by sorting it into bands.

One card more matters in a pile of two and hardly in a pile of twenty, so the bands of a count widen as they
go up. A grid with many other axes uses fewer bands, so that training sees each of its cells often enough.
"""

import numpy as np
from numpy.typing import NDArray

from simcore.api import inline

_LARGEST = 63
# `points_band` works in fixed point. A little is added so that rounding cannot put a band's start in the band below.
_ONE_BAND, _ROUNDING = 2**32, 2**15


def _bands(*starts: int) -> NDArray[np.int8]:
    """Return a look-up table of the band of each count. Band 0 is below the first of these `starts`."""
    return np.searchsorted(starts, np.arange(_LARGEST + 1), "right").astype(np.int8)


FINE = _bands(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 16, 19, 23, 28)
MEDIUM = _bands(2, 3, 4, 5, 7, 9, 12, 16, 21, 28)
COARSE = _bands(2, 4, 7, 11, 17)
ROUGH = _bands(4, 8, 15)
STOCK = _bands(1, 3, 6, 10, 16, 24, 34, 46, 58)
# These are for an amount of points, in twentieths of a spread.
_STAKES = _bands(1, 3, 6, 10, 15, 22, 32)


@inline
def band(bands: NDArray[np.int8], count: int) -> int:
    """Return the band of a count, by one of the tables above."""
    # The mask changes no count. It shows the compiler that the index is in range, which drops the check.
    return int(bands[min(count, _LARGEST) & _LARGEST])


@inline
def even_band(amount: float, width: float, zero_at: int) -> int:
    """Return the band of an amount, where all bands have the same `width` and 0 starts band `zero_at`."""
    return int(min(max(amount / width + zero_at, 0.0), float(_LARGEST)))


@inline
def points_band(points: int, width: float, zero_at: int) -> int:
    """Return `even_band` for a whole number. The processor need not then wait for a division, or for floats."""
    in_bands = points * int(_ONE_BAND / width) + zero_at * _ONE_BAND + _ROUNDING
    return min(max(in_bands, 0) // _ONE_BAND, _LARGEST)


@inline
def stake_band(points: int, spread: float) -> int:
    """Return the band of a prize or a fine, from 0 for next to nothing up to 7."""
    return band(_STAKES, points_band(20 * points, spread, 0))


@inline
def prize_band(points: int, spread: float) -> int:
    """Return the band of the points for a special hand."""
    return points_band(points, 0.75 * spread, 0)


@inline
def minimum_band(minimum: int) -> int:
    """Return the band of an opening minimum."""
    return points_band(minimum, 30.0, 0)


@inline
def threes_band(points: int) -> int:
    """Return the band of the points for a side's threes. The offset separates 100 points from none."""
    return points_band(points + 99, 150.0, 0)
