"""Lay out features in a table of learned weights, as grids that each cross a few small counts.

layout = GridLayout()
HAND = layout.grid(wilds=4, opened=2)
table = np.zeros(layout.rows)
weight = table[HAND.at(view.hand.wilds, view.opened)]
"""

import math
from dataclasses import astuple, dataclass
from typing import Any, TypeVar

from simcore.jit import Value, inline, lanes

Cell = TypeVar("Cell", int, lanes.Vector)


@dataclass(frozen=True, slots=True)
class Grid(Value):
    """A run of table rows, indexed like an array with up to seven axes.

    A `Value` cannot hold a tuple, so each axis has a field of its own. An unused axis has length 1.
    """

    first_row: int
    length0: int
    length1: int = 1
    length2: int = 1
    length3: int = 1
    length4: int = 1
    length5: int = 1
    length6: int = 1

    def reshaped(self, **axes: int) -> "Grid":
        """Return a grid with other axes over the same rows, for a net in which this one is idle. It is not compiled."""
        if math.prod(axes.values()) > math.prod(astuple(self)[1:]):
            raise ValueError("the new axes need more rows than the grid has")
        return Grid(self.first_row, *axes.values())

    @inline
    def at(
        self, i0: int, i1: int = 0, i2: int = 0, i3: int = 0, i4: int = 0, i5: int = 0, i6: int = 0
    ) -> int:
        """Return the table row of a cell. An index beyond the end of its axis counts as the last one."""
        cell = _add_axis(0, self.length0, int(i0))
        cell = _add_axis(cell, self.length1, int(i1))
        cell = _add_axis(cell, self.length2, int(i2))
        cell = _add_axis(cell, self.length3, int(i3))
        cell = _add_axis(cell, self.length4, int(i4))
        cell = _add_axis(cell, self.length5, int(i5))
        cell = _add_axis(cell, self.length6, int(i6))
        return self.first_row + cell

    @inline
    def at_each(
        self, i0: Any, i1: Any = 0, i2: Any = 0, i3: Any = 0, i4: Any = 0, i5: Any = 0, i6: Any = 0
    ) -> lanes.Vector:
        """Return `at` for sixteen cells at once. Each index is an int, or a vector of sixteen int16 lanes."""
        cells = _add_axis(lanes.digits(0), self.length0, i0)
        cells = _add_axis(cells, self.length1, i1)
        cells = _add_axis(cells, self.length2, i2)
        cells = _add_axis(cells, self.length3, i3)
        cells = _add_axis(cells, self.length4, i4)
        cells = _add_axis(cells, self.length5, i5)
        cells = _add_axis(cells, self.length6, i6)
        rows: lanes.Vector = cells + self.first_row
        return rows


@inline
def _add_axis(cell: Cell, length: int, index: Any) -> Cell:
    extended: Cell = cell * length + lanes.minimum(index, length - 1)
    return extended


class GridLayout:
    """Gives each grid the next free rows of one table. `rows` is the number given out so far."""

    def __init__(self) -> None:
        self.rows = 0

    def grid(self, **axes: int) -> Grid:
        """Return a grid with axes of these lengths. Their names are for the reader."""
        first_row = self.rows
        self.rows += math.prod(axes.values())
        return Grid(first_row, *axes.values())
