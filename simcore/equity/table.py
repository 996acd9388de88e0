"""The equity table of a game between two sides, worked out backwards from its end.

The totals are cut into cells. For each pair of cells, a layer of the table holds the chance that the side which plays
first in the coming deal wins the game. That is the mean, over the deals of that situation, of its chance once the deal
has been scored: the result if the game is over, and else the next layer's entry with the sides exchanged. Such a mean
over every cell at once is a convolution, which the FFT does.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.equity.deal_model import GROUPS, DealModel, last_deal
from simcore.equity.self_play import NO_SIDE, SampledDeals
from simcore.execution.sums import Ints
from simcore.stats.intervals import Floats

Layer = NDArray[np.float32]
# The usual steps and targets are multiples of these, so no cell straddles one.
_CELL_WIDTHS = (5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 25_000, 100_000)
_MOST_CELLS = 160
# A cell should be at most the first of these shares of a deal's spread, and must be at most the second.
_FINE_CELL, _COARSEST_CELL = 1 / 8, 1 / 3
# When a further deal to play changes no entry by this much, all the earlier deals share that layer.
_SETTLED = 2e-4
_MOST_LAYERS = 60


@dataclass(frozen=True)
class EquityTable:
    """The layers, and the totals for which they stand."""

    lowest: int
    """The total at which the first cell begins."""
    width: int
    layers: Layer
    """Indexed by layer, first side's cell, other side's cell, and sample: all the deals, then each group of them."""
    layer_of_deal: Ints
    """The layer for each number of deals that are over."""

    def covers(self, totals: Ints) -> NDArray[np.bool_]:
        """Return whether each row of totals lies within the table."""
        cells = (totals - self.lowest) // self.width
        return np.asarray(((cells >= 0) & (cells < self.layers.shape[1])).all(axis=1))

    def first_sides_chances(self, model: DealModel, first: Ints, other: Ints, deals_over: int) -> Floats:
        """Return the chance of the side that plays first, with a column for each sample. The totals must be covered."""
        layer = self.layers[self.layer_of_deal[min(deals_over, len(self.layer_of_deal) - 1)]]
        (row, down), (column, across) = self._neighbours(model, first), self._neighbours(model, other)
        upper = (1 - across) * layer[row, column] + across * layer[row, column + 1]
        lower = (1 - across) * layer[row + 1, column] + across * layer[row + 1, column + 1]
        return np.asarray(np.clip((1 - down) * upper + down * lower, 0, 1))

    def _neighbours(self, model: DealModel, totals: Ints) -> tuple[Ints, Floats]:
        """Return the first of the two cells to interpolate between, and the weight of the second, as a column.

        The chance jumps where the opening minimum does, so both cells are taken from the total's own band.
        """
        count = self.layers.shape[1]
        band_of_cell = model.situations.band(_centres(self.lowest, self.width, np.arange(count)))
        band = model.situations.band(totals)
        start, end = np.searchsorted(band_of_cell, band, "left"), np.searchsorted(band_of_cell, band, "right")
        place = (totals - self.lowest) / self.width - 0.5
        cell = np.clip(np.clip(np.floor(place), start, end - 2), 0, count - 2).astype(np.int64)
        return cell, (place - cell)[:, None]


def _centres(lowest: int, width: int, cells: Ints) -> Floats:
    return lowest + width * (cells + 0.5)


def equity_table(model: DealModel, deals: SampledDeals) -> EquityTable | None:
    """Return the table, or None if there are more sides than two, or the game is too long for one.

    A game of one deal gets none either, since its sampled deals give the chance directly and more exactly.
    """
    options = model.options
    low, high = np.quantile(deals.before, [0.0005, 0.9995]) + np.array([-2, 1]) * model.spread
    fine = max(
        (width for width in _CELL_WIDTHS if width <= _FINE_CELL * model.spread), default=_CELL_WIDTHS[0]
    )
    widths = [width for width in _CELL_WIDTHS if fine <= width <= _COARSEST_CELL * model.spread]
    width = next((width for width in widths if high - low <= _MOST_CELLS * width), None)
    if options.sides > 2 or width is None or last_deal(options) == 1:
        return None
    anchor = 0 if options.deals else options.target
    lowest = anchor + int((low - anchor) // width) * width
    step_back = _StepBack(model, lowest, width, count=int((high - lowest) // width) + 1)

    layers = [step_back(None, last_deal(options) - 1)]
    layer_of_deal = np.zeros(last_deal(options), np.int64)
    is_settled = False
    for deals_over in reversed(range(last_deal(options) - 1)):
        if not is_settled or deals_over < model.situations.minimums_by_deal - 1:
            if len(layers) == _MOST_LAYERS:
                return None
            layers.append(step_back(layers[-1], deals_over))
            is_settled = bool(np.abs(layers[-1][0] - layers[-2][0]).max() < _SETTLED)
        layer_of_deal[deals_over] = len(layers) - 1
    return EquityTable(
        lowest, width, np.ascontiguousarray(np.moveaxis(np.array(layers), 1, -1)), layer_of_deal
    )


class _StepBack:
    """Makes the layer of one deal from that of the next. Here a layer's first axis is the sample."""

    def __init__(self, model: DealModel, lowest: int, width: int, count: int) -> None:
        from scipy import fft  # It is slow to import, and a table from the cache does not need it.

        self._fft, self._model, self._count = fft, model, count
        # A deal that would carry a total across the whole table is as decisive as any larger one.
        moves = np.clip(model.points / width, -count, count)
        below = int(np.ceil(max(-moves.min(), 0)))
        self._size = fft.next_fast_len(below + count + int(max(moves.max(), 0)) + 2, real=True)
        self._moves = moves + below
        self._kernels: dict[int, tuple[Any, Layer]] = {}

        # These describe every pair of cells in which a deal can end, some of which lie outside the table.
        ours, theirs = np.indices((self._size, self._size)) - below
        self._result = ((np.sign(ours - theirs) + 1) / 2).astype(np.float32)
        has_reached_target = _centres(lowest, width, np.maximum(ours, theirs)) >= model.options.target
        self._ends_game = has_reached_target & (not model.options.deals)
        # Beyond the table only the lead matters, so both totals are moved back towards it by the same amount.
        shift = np.maximum(-np.minimum(ours, theirs), 0) - np.maximum(
            np.maximum(ours, theirs) - (count - 1), 0
        )
        self._ours, self._theirs = (np.clip(cells + shift, 0, count - 1) for cells in (ours, theirs))
        self._totals = _centres(lowest, width, np.moveaxis(np.indices((count, count)), 0, -1))

    def __call__(self, following: Layer | None, deals_over: int) -> Layer:
        """Return the layer for this number of deals over. `following` is None if this deal is the last."""
        after = self._result[None]
        if following is not None:
            after = np.where(self._ends_game, after, 1 - following[:, self._theirs, self._ours])
        spectrum = self._fft.rfft2(after)
        layer = np.empty((1 + GROUPS, self._count, self._count), np.float32)
        situations = self._model.sampled_situation(self._totals, deals_over)
        for situation in np.unique(situations).tolist():
            kernel, wins_outright = self._kernel(situation)
            rows, columns = np.nonzero(situations == situation)
            # Only some rows belong to this situation, so the second half of the transform is done for those alone.
            wanted = self._fft.ifft(spectrum * kernel, axis=1)[:, rows[0] : rows[-1] + 1]
            means = self._fft.irfft(wanted, self._size, axis=2)
            layer[:, rows, columns] = means[:, rows - rows[0], columns] + wins_outright
        return layer

    def _kernel(self, situation: int) -> tuple[Any, Layer]:
        """Return, for each sample, the spectrum of the situation's deals, and the share that are won outright."""
        if situation not in self._kernels:
            starts = self._model.group_starts[situation * GROUPS :][: GROUPS + 1]
            samples = [slice(starts[0], starts[-1]), *map(slice, starts[:-1], starts[1:])]
            outright = [[np.mean(self._model.outright_winner[sample] == 0)] for sample in samples]
            spectra = self._fft.rfft2(np.array(list(map(self._histogram, samples)), np.float32))
            self._kernels[situation] = spectra.conj(), np.array(outright, np.float32)
        return self._kernels[situation]

    def _histogram(self, sample: slice) -> Floats:
        """Return the share of these deals that moves the totals by each pair of whole numbers of cells.

        A move of 2.3 cells takes 70 % of a cell's totals two cells on, and the rest three.
        """
        is_played_on = self._model.outright_winner[sample] == NO_SIDE
        fraction, whole = np.modf(self._moves[sample][is_played_on])
        histogram = np.zeros((self._size, self._size))
        for further in np.ndindex(2, 2):
            weights = np.where(further, fraction, 1 - fraction).prod(axis=1)
            np.add.at(histogram, tuple((whole.astype(np.int64) + further).T), weights)
        return histogram / len(is_played_on)
