"""What an interval for an edge over par allows us to say."""

import math

from simcore.stats.intervals import FIXED, Confidence, Estimate

# An edge that is surely smaller than this, half a point of win rate, is no edge worth having.
NEGLIGIBLE = 0.005
# Fewer games than this say too little about their own variance to plan a longer run on it.
_FEWEST_TO_PLAN_ON = 400
# The variance a game of a difference between two unrelated win rates, which no edge's variance exceeds.
_LARGEST_VARIANCE = 0.5
_SAFETY_FACTOR = 1.3


def verdict(edge: Estimate) -> str:
    """`first`, `second`, `equal` or `undecided`."""
    if edge.low >= -NEGLIGIBLE and edge.high <= NEGLIGIBLE:
        return "equal"
    return "first" if edge.low > 0 else "second" if edge.high < 0 else "undecided"


def games_to_decide(edge: Estimate, games: int, confidence: Confidence = FIXED) -> int:
    """Return a number of games that gives a verdict whatever the true edge is.

    An interval no wider than NEGLIGIBLE either leaves out zero or lies within NEGLIGIBLE of it. The measured edge
    is no guide: one that is undecided may be all luck. `confidence` is that with which `edge` was estimated.
    """
    if games < _FEWEST_TO_PLAN_ON:
        errors = Confidence(confidence.alpha).errors(_FEWEST_TO_PLAN_ON, _FEWEST_TO_PLAN_ON)
        needed = _LARGEST_VARIANCE * (2 * errors / NEGLIGIBLE) ** 2
    else:
        needed = games * ((edge.high - edge.low) / NEGLIGIBLE) ** 2
    needed = max(_SAFETY_FACTOR * needed, 2 * games)
    step = 10 ** max(len(str(int(needed))) - 2, 0)
    return int(math.ceil(needed / step) * step)
