"""The quantiles of Student's t distribution. SciPy has them too, but it takes longer to import than a short run."""

import functools
import math
from statistics import NormalDist

# From here on, the expansion about the normal distribution is right to seven digits.
_MANY_DEGREES = 400


@functools.lru_cache(maxsize=1024)
def two_sided_quantile(degrees: int, alpha: float) -> float:
    """Return the t beyond which, on either side, lies the share `alpha` of the distribution."""
    z = -NormalDist().inv_cdf(alpha / 2)
    if degrees >= _MANY_DEGREES:
        terms = (
            (z**3 + z) / 4,
            (5 * z**5 + 16 * z**3 + 3 * z) / 96,
            (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        )
        return z + sum(term / degrees**power for power, term in enumerate(terms, 1))
    # Newton's method climbs to the answer from below, since the tail is convex.
    peak = math.exp(math.lgamma((degrees + 1) / 2) - math.lgamma(degrees / 2)) / math.sqrt(degrees * math.pi)
    t, step = z, math.inf
    while step > 1e-9 * t:
        density = peak * (1 + t * t / degrees) ** (-(degrees + 1) / 2)
        step = (1 - _share_within(degrees, t) - alpha) / (2 * density)
        t += step
    return t


def _share_within(degrees: int, t: float) -> float:
    """Return the share of the distribution from -t to t, by the finite series that whole degrees allow."""
    angle, is_odd = math.atan(t / math.sqrt(degrees)), degrees % 2
    total, term = 0.0, math.cos(angle) if is_odd else 1.0
    for power in range(is_odd, degrees - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if is_odd else math.sin(angle) * total
