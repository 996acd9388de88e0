"""95 % intervals. The unit is the rotation: its games share their decks, so they are not independent."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

Floats = NDArray[np.float64]
ALPHA = 0.05
# Pretended rotations, half of them won and half lost, that keep a one-sided sample from looking exact.
_PRETENDED = 4
# Where the normal-mixture confidence sequence is tightest, in rotations times rho squared.
_BEST_U = 8.2


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def clipped(estimate: Estimate, lowest: float, highest: float = math.inf) -> Estimate:
    """Return the estimate with its interval cut to the values that are possible."""
    return Estimate(estimate.value, max(estimate.low, lowest), min(estimate.high, highest))


@dataclass(frozen=True)
class Confidence:
    """How wide intervals must be. `tightest_at` makes them anytime-valid: safe to look at as a run goes."""

    alpha: float = ALPHA
    tightest_at: float | None = None
    """The number of rotations for which the sequence is best, fixed before the run."""

    def shared_by(self, comparisons: int) -> "Confidence":
        """Bonferroni's correction: the chance that any of so many intervals misses stays within alpha."""
        return replace(self, alpha=self.alpha / max(comparisons, 1))

    def among_all_pairs(self, rivals: int) -> "Confidence":
        """Return the correction for comparing rivals with the best of them.

        The best is picked from the same data, so any pair could be the one that is compared.
        """
        return self.shared_by(rivals * (rivals - 1) // 2)

    def errors(self, units: int, rotations: float) -> float:
        """The half-width in standard errors, for a variance that was estimated from so many units."""
        if self.tightest_at is None:
            return float(stdtrit(max(units - 1, 1), 1 - self.alpha / 2))
        u = _BEST_U * rotations / self.tightest_at
        mixture = math.sqrt((1 + 1 / u) * math.log((1 + u) / self.alpha**2))
        return max(mixture, replace(self, tightest_at=None).errors(units, rotations))

    def around(self, value: float, variance: float, units: int, rotations: float) -> Estimate:
        half = self.errors(units, rotations) * math.sqrt(variance)
        return Estimate(value, value - half, value + half)


FIXED = Confidence()


def share_variance(count: int, total: float, squares: float) -> float:
    """The variance of one observation from 0 to 1, with the pretended ones among them."""
    count += _PRETENDED
    mean = (total + _PRETENDED / 2) / count
    return (squares + _PRETENDED / 2) / count - mean * mean


def share(count: int, total: float, squares: float, confidence: Confidence = FIXED) -> Estimate:
    """The mean of observations from 0 to 1. On wins and losses alone this is the Agresti-Coull interval."""
    padded = count + _PRETENDED
    variance = share_variance(count, total, squares) / padded
    centre, value = (
        confidence.around((total + _PRETENDED / 2) / padded, variance, padded, count),
        total / count,
    )
    return Estimate(value, max(0.0, min(centre.low, value)), min(1.0, max(centre.high, value)))


def jackknife(
    statistic: Callable[..., Floats],
    units: Floats,
    *columns: Floats,
    floor: float = 0.0,
    confidence: Confidence = FIXED,
) -> Estimate:
    """An interval for a smooth function of column totals, by leaving out one bucket at a time.

    `units` counts each bucket's rotations. `floor` is how far one unusual rotation could lie from the mean:
    as many of those as the share pretends are added to the variance.
    """
    used = units > 0
    buckets, rotations, totals = int(used.sum()), float(units.sum()), [column.sum() for column in columns]
    with np.errstate(divide="ignore", invalid="ignore"):
        value = float(statistic(*totals))
        without = statistic(*(total - column[used] for total, column in zip(totals, columns, strict=True)))
    without = without[np.isfinite(without)]
    variance = (buckets - 1) * float(np.var(without)) if len(without) > 1 else 0.0
    return confidence.around(value, variance + _PRETENDED * (floor / rotations) ** 2, buckets, rotations)


def mean(
    sample: Floats, floor: float, confidence: Confidence = FIXED, more_variance: float = 0.0
) -> Estimate:
    """Of independent observations. `floor` is as in `jackknife`; `more_variance` is from elsewhere."""
    count = len(sample)
    variance = float(np.var(sample, ddof=1)) / count + _PRETENDED * (floor / count) ** 2 + more_variance
    return confidence.around(float(sample.mean()), variance, count, count)


def ratio(
    top: Floats, bottom: Floats, units: Floats, floor: float = 0.0, confidence: Confidence = FIXED
) -> Estimate:
    return jackknife(np.divide, units, top, bottom, floor=floor, confidence=confidence)
