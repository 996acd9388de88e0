"""Decide from a confidence interval which of two strategies is better, or how many games would tell.

Both functions take the first strategy's "edge": its win rate minus the rate that an equally good strategy
would get in its place.
"""

import math

from simcore.stats.intervals import FIXED, Confidence, Estimate

# Two strategies are called equal when the edge is surely smaller than this: half a percentage point.
NEGLIGIBLE = 0.005
# A run of fewer games than this says too little about its variance to plan a longer run from.
_FEWEST_TO_PLAN_FROM = 400
# No edge has a larger variance per game than the difference between two unrelated win rates of one half.
_LARGEST_VARIANCE = 0.5
_SAFETY_FACTOR = 1.3


def verdict(edge: Estimate) -> str:
    """Return `first` or `second` to name the better strategy, or else `equal` or `undecided`."""
    if edge.low >= -NEGLIGIBLE and edge.high <= NEGLIGIBLE:
        return "equal"
    if edge.low > 0:
        return "first"
    if edge.high < 0:
        return "second"
    return "undecided"


def games_to_decide(edge: Estimate, games: int, confidence: Confidence = FIXED) -> int:
    """Return a number of games that gives a verdict whatever the true edge is.

    An interval no wider than NEGLIGIBLE either leaves out zero or lies within NEGLIGIBLE of it, so that is
    the width to reach. The measured value is no guide, since an undecided edge may be all luck. `games` and
    `confidence` are those with which `edge` was estimated.
    """
    if games < _FEWEST_TO_PLAN_FROM:
        fixed_length = Confidence(confidence.alpha)
        critical_value = fixed_length.critical_value(_FEWEST_TO_PLAN_FROM, _FEWEST_TO_PLAN_FROM)
        needed = _LARGEST_VARIANCE * (2 * critical_value / NEGLIGIBLE) ** 2
    else:
        needed = games * ((edge.high - edge.low) / NEGLIGIBLE) ** 2
    return round_up(max(_SAFETY_FACTOR * needed, 2 * games))


def round_up(number: float) -> int:
    """Round up to two significant digits, so that 401,234 becomes 410,000."""
    digits = len(str(int(number)))
    step = 10 ** max(digits - 2, 0)
    return int(math.ceil(number / step) * step)
