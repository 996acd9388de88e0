"""95 % intervals. The unit is the rotation: its games share their decks, so they are not independent."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

Floats = NDArray[np.float64]
ALPHA = 0.05
# Pretended rotations, half of them won and half lost, that keep a one-sided sample from looking exact.
_PRETENDED = 4


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def around(value: float, variance: float, units: int) -> Estimate:
    """The t interval for an estimate with this variance, from so many independent units."""
    half = float(stdtrit(max(units - 1, 1), 1 - ALPHA / 2)) * math.sqrt(variance)
    return Estimate(value, value - half, value + half)


def share_variance(count: int, total: float, squares: float) -> float:
    """The variance of one observation from 0 to 1, with the pretended ones among them."""
    count += _PRETENDED
    mean = (total + _PRETENDED / 2) / count
    return (squares + _PRETENDED / 2) / count - mean * mean


def share(count: int, total: float, squares: float) -> Estimate:
    """The mean of observations from 0 to 1. On wins and losses alone this is the Agresti-Coull interval."""
    padded = count + _PRETENDED
    centre = around((total + _PRETENDED / 2) / padded, share_variance(count, total, squares) / padded, padded)
    value = total / count
    return Estimate(value, max(0.0, min(centre.low, value)), min(1.0, max(centre.high, value)))


def jackknife(
    statistic: Callable[..., Floats], units: Floats, *columns: Floats, floor: float = 0.0
) -> Estimate:
    """An interval for a smooth function of column totals, by leaving out one bucket at a time.

    `units` counts each bucket's rotations. `floor` is how far one unusual rotation could lie from the mean: as
    many of those as the share pretends are added to the variance.
    """
    used = units > 0
    buckets, totals = int(used.sum()), [column.sum() for column in columns]
    with np.errstate(divide="ignore", invalid="ignore"):
        value = float(statistic(*totals))
        without = statistic(*(total - column[used] for total, column in zip(totals, columns, strict=True)))
    without = without[np.isfinite(without)]
    variance = (buckets - 1) * float(np.var(without)) if len(without) > 1 else 0.0
    return around(value, variance + _PRETENDED * (floor / float(units.sum())) ** 2, buckets)


def ratio(top: Floats, bottom: Floats, units: Floats, floor: float = 0.0) -> Estimate:
    return jackknife(np.divide, units, top, bottom, floor=floor)
