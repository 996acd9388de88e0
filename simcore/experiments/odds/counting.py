"""Reduce the turns of some games to a few sums for each row of the answer, so that memory stays flat."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from simcore.execution.matchup import Matchup
from simcore.experiments.odds.bins import Bins, bins_for
from simcore.experiments.odds.question import Question
from simcore.facts.expressions import truth_of
from simcore.messages.errors import BadInput
from simcore.observers.turns import turn_columns

# With fewer turns than this to go by, the bins are chosen from all turns, and not only those that meet the condition.
_FEWEST_FOR_BINS = 100
# A column is put into about this many ranges at most, by the number of columns.
_MOST_RANGES = {1: 14, 2: 8}
_LARGEST_VALUE = 1e100


class Cell(NamedTuple):
    """The turns of one row of the answer. All of it is plain data, which a saved run can hold."""

    bins: Sequence[int]
    """Its bin in each column by which the turns are split."""
    sums: Sequence[float]
    """Its `ClusterSums`, and then the sum of the squares of its turns' values."""
    least: Sequence[float]
    """The least value that it has of each of those columns."""
    most: Sequence[float]


def merged(cells: Iterable[Sequence[Any]]) -> list[Cell]:
    """Return one cell for all those that have the same bins, in the order of their bins."""
    by_bins: dict[tuple[int, ...], Cell] = {}
    for bins, sums, least, most in cells:
        if other := by_bins.get(tuple(bins)):
            sums = [one + another for one, another in zip(other.sums, sums, strict=True)]
            least, most = list(map(min, other.least, least)), list(map(max, other.most, most))
        by_bins[tuple(bins)] = Cell(bins, sums, least, most)
    return [by_bins[bins] for bins in sorted(by_bins)]


def _meeting(question: Question, columns: dict[str, Any]) -> dict[str, Any]:
    if question.when is None:
        return columns
    with np.errstate(over="ignore", invalid="ignore"):
        rows = np.flatnonzero(truth_of(question.when.tree, columns))
    return {name: values[rows] for name, values in columns.items()}


def choose_bins(question: Question, matchup: Matchup, games: range) -> list[Bins]:
    """Return the bins of each column by which the turns are split."""
    columns = turn_columns(question.names, False, matchup, games)
    met = _meeting(question, columns)
    sample = met if len(met["game"]) >= _FEWEST_FOR_BINS else columns
    return [bins_for(one.over(sample), _MOST_RANGES[len(question.by)]) for one in question.by]


def count_turns(question: Question, all_bins: Sequence[Bins], matchup: Matchup, games: range) -> list[Cell]:
    """Return the cells of these games, which must be whole rotations."""
    columns = _meeting(question, turn_columns(question.names, False, matchup, games))
    values, splits = question.expression.over(columns), [one.over(columns) for one in question.by]
    if not len(values):
        return []
    if not all(np.abs(one).max() < _LARGEST_VALUE for one in (values, *splits)):
        raise BadInput(
            f"A value in this question is beyond {_LARGEST_VALUE:g}. Multiply fewer large numbers."
        )
    shape = [len(bins.edges) + 1 for bins in all_bins]
    code = np.zeros(len(values), np.intp)
    for bins, split, length in zip(all_bins, splits, shape, strict=True):
        code = code * length + bins.numbers(split)
    is_used = np.bincount(code) > 0
    cell, cell_count = (np.cumsum(is_used) - 1)[code], int(is_used.sum())
    rotation = (columns["game"].astype(np.intp) - games.start) // matchup.sides
    size = len(games) // matchup.sides * cell_count
    counts, totals = (
        np.bincount(rotation * cell_count + cell, weights, size).reshape(-1, cell_count)
        for weights in (None, values)
    )
    sums = [part.sum(axis=0) for part in (counts, totals, counts * counts, counts * totals, totals * totals)]
    sums.append(np.bincount(cell, values * values))
    least, most = (np.full((len(splits), cell_count), start) for start in (np.inf, -np.inf))
    for place, split in enumerate(splits):
        np.minimum.at(least[place], cell, split)
        np.maximum.at(most[place], cell, split)
    bin_numbers = np.array(np.unravel_index(np.flatnonzero(is_used), shape or [1]))[: len(shape)]
    return list(map(Cell, *(np.array(part).T.tolist() for part in (bin_numbers, sums, least, most))))
