"""Put the values of a column into bins. They are chosen from the first games, so that the rest need only be summed."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcore.cards.kinds import SYMBOLS
from simcore.facts.columns import DISCARD
from simcore.facts.expressions import Expression
from simcore.facts.words import number_in_words

MOST_VALUES = 20
"""A column with more values than this is put into ranges."""
_RARE_SHARE = 0.005
# A count whose median is below this share of its range, as a pile's is, gets narrow ranges first and then wider ones.
_SKEWED = 0.25
_ROUND_COUNTS = np.unique(np.outer(10 ** np.arange(9), (1, 1.5, 2, 3, 4, 6, 8)).round())


class Bins(NamedTuple):
    """Each bin runs from one edge to just below the next. The first and the last are open."""

    edges: NDArray[np.float64]
    are_ranges: bool
    """If they are not, each is meant for one value."""
    is_whole: bool
    """Whether the values are whole numbers."""

    def numbers(self, values: NDArray[np.float64]) -> NDArray[np.intp]:
        return np.searchsorted(self.edges, values, side="right")

    def label(self, column: Expression, number: int, least: float, most: float) -> Any:
        """Return the value of a bin, or else words for its range. `least` and `most` are what it was seen to hold."""
        if column.text == DISCARD.name:
            return (*SYMBOLS, "none")[int(least)]
        if column.is_yes_or_no:
            return bool(least)
        if not self.are_ranges:
            if least == most:
                return int(least) if least == int(least) else least
            return f"{number_in_words(least)} to {number_in_words(most)}"
        if number == len(self.edges):
            return f"{number_in_words(self.edges[-1])} or more"
        if number == 0 and not (self.is_whole and least >= 0):
            return f"below {number_in_words(self.edges[0])}"
        ends = (self.edges[number - 1] if number else least, self.edges[number] - self.is_whole)
        return " to ".join(map(number_in_words, dict.fromkeys(ends)))


def bins_for(sample: NDArray[np.float64], most_ranges: int) -> Bins:
    """Return bins that suit a column of which this is a sample."""
    values = np.unique(sample[np.isfinite(sample)])
    is_whole = bool((values == np.floor(values)).all())
    if len(values) <= MOST_VALUES:
        # A value that the sample lacks gets a bin of its own too, if it is a whole number near the others.
        ends = (values[0], values[-1]) if len(values) else (0.0,)
        near = np.add.outer(ends, np.arange(-MOST_VALUES, MOST_VALUES + 1)).ravel() if is_whole else values
        exact = np.union1d(values, near)
        return Bins(np.union1d(exact, np.nextafter(exact, np.inf)), False, is_whole)
    low, high = np.quantile(sample[np.isfinite(sample)], [_RARE_SHARE, 1 - _RARE_SHARE])
    low, high = (low, high) if high > low else (values[0], values[-1])
    if is_whole and values[0] >= 0 and np.median(sample) - low < _SKEWED * (high - low):
        edges = _ROUND_COUNTS[(low < _ROUND_COUNTS) & (high >= _ROUND_COUNTS)]
        if 3 < len(edges) <= 2 * most_ranges:
            return Bins(edges[:: math.ceil(len(edges) / most_ranges)], True, is_whole)
    power = 10.0 ** math.floor(math.log10((high - low) / most_ranges))
    width = next(power * step for step in (1, 2, 5, 10, 20) if power * step * most_ranges >= high - low)
    width = max(width, 2.0) if is_whole else width
    # A lead and the same deficit get like bins, with one bin around 0.
    offset = 0.5 if low < 0 < high and (width / 2).is_integer() else 0.0
    first, last = math.floor(low / width - offset) + 1, math.floor(high / width - offset)
    return Bins((np.arange(first, max(last, first) + 1) + offset) * width, True, is_whole)
