"""Intervals for the mean of observations that come in clusters, such as the turns of one rotation.

The clusters are independent of each other, and the observations within one need not be.
"""

from typing import NamedTuple

from simcore.stats.intervals import PSEUDO_COUNT, Confidence, Estimate


class ClusterSums(NamedTuple):
    """Sums over clusters, each of which has some count of observations with some total."""

    observations: float
    total: float
    count_squared: float
    count_times_total: float
    total_squared: float

    @property
    def mean(self) -> float:
        return self.total / self.observations

    @property
    def clusters(self) -> float:
        """The number of clusters of equal size that would tell as much."""
        return self.observations**2 / self.count_squared

    @property
    def variance(self) -> float:
        """The variance of the mean, from how far each cluster's total lies from what its count would predict."""
        squares = (
            self.total_squared - 2 * self.mean * self.count_times_total + self.mean**2 * self.count_squared
        )
        return max(squares, 0.0) / self.observations**2 * self.clusters / max(self.clusters - 1, 1)


def clustered_share(sums: ClusterSums, confidence: Confidence, rotations: int) -> Estimate:
    """Estimate the mean of observations from 0 to 1, as if they were as many independent ones as would tell as much.

    While few clusters have shown both outcomes, each is taken to tell little more than one observation.
    """
    mean, clusters, count = sums.mean, sums.clusters, sums.clusters
    if 0 < mean < 1:
        measured = min(mean * (1 - mean) / max(sums.variance, 1e-300), sums.observations)
        evidence = min(min(mean, 1 - mean) * measured, clusters - 1)
        count = measured ** (evidence / (evidence + 1)) * clusters ** (1 / (evidence + 1))
    padded = (mean * count + PSEUDO_COUNT / 2) / (count + PSEUDO_COUNT)
    variance = padded * (1 - padded) / (count + PSEUDO_COUNT)
    _, low, high = confidence.around(padded, variance, round(clusters) + PSEUDO_COUNT, rotations)
    return Estimate(mean, max(0.0, min(low, mean)), min(1.0, max(high, mean)))


def clustered_mean(sums: ClusterSums, unusual: float, confidence: Confidence, rotations: int) -> Estimate:
    """Estimate the mean of any observations. One `unusual` cluster could lie that far from the mean."""
    variance = sums.variance + PSEUDO_COUNT * (unusual / sums.clusters) ** 2
    return confidence.around(sums.mean, variance, round(sums.clusters), rotations)
