"""Confidence intervals for shares, means and ratios, at 95 % unless a `Confidence` says otherwise.

A rotation is a set of games played on the same decks, with the strategies changing sides. Its games are not
independent, so the rotation counts as one observation. A run keeps its sums in buckets, each of many
rotations, and the jackknife works on those buckets.

Every interval adds a few pseudo-observations to the real ones. Without them, a small sample whose results
all happen to be alike would show no variance, and its estimate would look exact.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcore.stats.student import two_sided_quantile

Floats = NDArray[np.float64]
ALPHA = 0.05
PSEUDO_COUNT = 4
# A normal-mixture confidence sequence is tightest where u, which is rotations * rho**2, has this value.
_TIGHTEST_U = 8.2


class Estimate(NamedTuple):
    """A measured value, with the two ends of its confidence interval."""

    value: float
    low: float
    high: float


def clipped(estimate: Estimate, lowest: float, highest: float = math.inf) -> Estimate:
    """Return the estimate with its interval cut to the values that are possible."""
    return Estimate(estimate.value, max(estimate.low, lowest), min(estimate.high, highest))


@dataclass(frozen=True)
class Confidence:
    """The rule for how wide an interval must be.

    By default it gives t intervals, which hold for a number of games that was fixed beforehand. With
    `tightest_at` it gives an anytime-valid confidence sequence, which is wider but holds however often a run
    looks at it to decide whether to stop.
    """

    alpha: float = ALPHA
    """The chance that an interval misses the true value."""
    tightest_at: float | None = None
    """The number of rotations at which the confidence sequence is tightest. It is fixed before the run."""

    def shared_by(self, comparisons: int) -> "Confidence":
        """Return Bonferroni's correction, which keeps to alpha the chance that any comparison misses."""
        return replace(self, alpha=self.alpha / max(comparisons, 1))

    def among_all_pairs(self, rivals: int) -> "Confidence":
        """Return the correction for comparing rivals with the best of them.

        The best is picked from the same data, so any pair could be the one that is compared.
        """
        return self.shared_by(rivals * (rivals - 1) // 2)

    def critical_value(self, sample_size: int, rotations: float) -> float:
        """Return an interval's half-width in standard errors.

        `sample_size` is the number of observations or buckets from which the variance was estimated.
        `rotations` is how far the run has got, which only a confidence sequence needs to know.
        """
        t_quantile = two_sided_quantile(max(int(sample_size) - 1, 1), self.alpha)
        if self.tightest_at is None:
            return t_quantile
        u = _TIGHTEST_U * rotations / self.tightest_at
        mixture_bound = math.sqrt((1 + 1 / u) * math.log((1 + u) / self.alpha**2))
        return max(mixture_bound, t_quantile)

    def around(self, value: float, variance: float, sample_size: int, rotations: float) -> Estimate:
        """Return `value` with an interval around it. `variance` is that of the value itself."""
        half_width = self.critical_value(sample_size, rotations) * math.sqrt(variance)
        return Estimate(value, value - half_width, value + half_width)


FIXED = Confidence()
"""Ordinary 95 % intervals, for a run of fixed length."""


def share_variance(count: int, total: float, squares: float) -> float:
    """Return the variance of observations that lie from 0 to 1, given their count, sum and sum of squares.

    The pseudo-observations are counted too: half of them are 0 and half are 1.
    """
    padded_count = count + PSEUDO_COUNT
    padded_mean = (total + PSEUDO_COUNT / 2) / padded_count
    return (squares + PSEUDO_COUNT / 2) / padded_count - padded_mean * padded_mean


def share(count: int, total: float, squares: float, confidence: Confidence = FIXED) -> Estimate:
    """Estimate the mean of observations that lie from 0 to 1, given their count, sum and sum of squares.

    On plain wins and losses this is the Agresti-Coull interval.
    """
    padded_count = count + PSEUDO_COUNT
    padded_mean = (total + PSEUDO_COUNT / 2) / padded_count
    variance = share_variance(count, total, squares) / padded_count
    _, low, high = confidence.around(padded_mean, variance, padded_count, count)
    # The interval is centred on the padded mean, so it may need stretching to hold the measured one.
    value = total / count
    return Estimate(value, max(0.0, min(low, value)), min(1.0, max(high, value)))


def jackknife(
    statistic: Callable[..., Floats],
    rotations: Floats,
    *columns: Floats,
    floor: float = 0.0,
    confidence: Confidence = FIXED,
    extra_variance: float = 0.0,
) -> Estimate:
    """Estimate a smooth function of column totals, finding its variance by leaving out one bucket at a time.

    Each of `columns` holds one sum per bucket, and `statistic` takes one total per column. `rotations` holds
    the number of rotations in each bucket. `floor` is how far one unusual rotation could lie from the mean;
    the pseudo-observations are taken to lie that far off. `extra_variance` is as in `mean`.
    """
    is_used = rotations > 0
    bucket_count = int(is_used.sum())
    rotation_count = float(rotations.sum())
    totals = [column.sum() for column in columns]
    reduced_totals = [total - column[is_used] for total, column in zip(totals, columns, strict=True)]
    with np.errstate(divide="ignore", invalid="ignore"):
        value = float(statistic(*totals))
        replicates = statistic(*reduced_totals)
    replicates = replicates[np.isfinite(replicates)]
    variance = (bucket_count - 1) * float(np.var(replicates)) if len(replicates) > 1 else 0.0
    variance += _pseudo_variance(floor, rotation_count) + extra_variance
    return confidence.around(value, variance, bucket_count, rotation_count)


def mean(
    sample: Floats, floor: float, confidence: Confidence = FIXED, extra_variance: float = 0.0
) -> Estimate:
    """Estimate the mean of independent observations.

    `floor` is how far one unusual observation could lie from the mean. `extra_variance` adds uncertainty
    from another source, such as a fitted model.
    """
    count = len(sample)
    variance = float(np.var(sample, ddof=1)) / count + _pseudo_variance(floor, count) + extra_variance
    return confidence.around(float(sample.mean()), variance, count, count)


def ratio(
    numerators: Floats,
    denominators: Floats,
    rotations: Floats,
    floor: float,
    confidence: Confidence = FIXED,
    extra_variance: float = 0.0,
) -> Estimate:
    """Estimate one total divided by another. The arrays, by bucket, and the other arguments are as in `jackknife`."""
    return jackknife(
        np.divide,
        rotations,
        numerators,
        denominators,
        floor=floor,
        confidence=confidence,
        extra_variance=extra_variance,
    )


def _pseudo_variance(floor: float, count: float) -> float:
    """Return what the pseudo-observations, each `floor` away, add to the variance of a mean of `count`."""
    return PSEUDO_COUNT * (floor / count) ** 2
