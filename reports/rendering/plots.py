"""The colours and style that all plots share, and the drawing of a plot to a PNG.

matplotlib is slow to import, so it is imported only when a plot is really drawn.
"""

import contextlib
import functools
import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reports.rendering.document import Axes, Plot
from simcore.messages.text import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

GREY = "#6b6b6b"
PALE_GREY = "#bbbbbb"
# The colours are from the Okabe-Ito set, which colour-blind readers can tell apart.
BLUE = "#0072B2"
ORANGE = "#E69F00"
SERIES = ((BLUE, "o"), (ORANGE, "s"), ("#009E73", "^"), ("#CC79A7", "D"), ("#D55E00", "v"), ("#56B4E9", "P"))
"""A colour and a marker for each line of a plot."""

_STYLE: Any = {
    "font.size": 11,
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
}


def series_style(index: int) -> tuple[str, str]:
    """Return the colour and the marker for a plot's line of this index."""
    return SERIES[index % len(SERIES)]


def legend_above(axes: Axes, columns: int, **entries: Any) -> None:
    """Put the legend above the plot, where it hides nothing. `entries` may give `handles` and `labels`."""
    axes.legend(ncols=columns, loc="lower center", bbox_to_anchor=(0.5, 1), **entries)


def mark_zero(axes: Axes) -> None:
    """Draw the vertical line that stands for no difference."""
    axes.axvline(0, color="black", linewidth=1)


def label_rows(axes: Axes, labels: Sequence[str], xlabel: str) -> None:
    """Label a plot that has a row for each of these, from the top down."""
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlabel=xlabel, ylim=(len(labels) - 0.4, -0.6))
    axes.yaxis.grid(False)


def draw_bars(axes: Axes, labels: Sequence[str], estimates: Any, colours: Any, xlabel: str) -> None:
    """Draw a bar from zero for each row of `estimates`, whose columns are a value, its low and its high."""
    value, low, high = estimates.to_numpy(float).T
    axes.barh(range(len(labels)), value, 0.6, xerr=[value - low, high - value], color=colours, capsize=2)
    mark_zero(axes)
    label_rows(axes, labels, xlabel)


def mark_even_match(axes: Axes, win_rate: float) -> None:
    """Draw a line across a plot of percentages at the win rate that equally good strategies would have."""
    axes.axhline(100 * win_rate, color=GREY, linestyle="--", linewidth=1, label="Even match")


def plot_label(name: str, limit: int = 32) -> str:
    """Return a name that the user chose, in letters that the font has and at most `limit` of them."""
    from anyascii import anyascii

    name = "".join(
        letter if ord(letter) in _drawable_letters() else anyascii(letter) or "?"
        for letter in printable(name)
    )
    if len(name) <= limit:
        return name
    # Keep more of the end, where similar names such as `club:freeze_at=4` tend to differ.
    head = limit // 3
    tail = limit - head - 1
    return f"{name[:head]}…{name[-tail:]}"


@functools.cache
def _drawable_letters() -> frozenset[int]:
    """Return the characters of the font that comes with matplotlib, and so is the same on every machine."""
    import matplotlib
    from matplotlib.ft2font import FT2Font

    font = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    return frozenset(FT2Font(str(font)).get_charmap())


@contextlib.contextmanager
def _drawn(plot: Plot, dpi: int) -> Iterator["Figure"]:
    """Yield a plot as a figure, ignoring any settings in the user's matplotlibrc."""
    import matplotlib.style
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    with matplotlib.style.context(["default", _STYLE]):
        # The layout can miss the label of a tick at the very end of an axis, so room is left on the right.
        layout = ConstrainedLayoutEngine(rect=(0, 0, 0.975, 1))
        figure = Figure(figsize=(6.8, plot.height), dpi=dpi, layout=layout)
        plot.draw(figure.add_subplot())
        yield figure


def as_png(plot: Plot) -> bytes:
    with _drawn(plot, dpi=150) as figure:
        return _png_of(figure)


def as_figure(plot: Plot) -> "Figure":
    """Return a plot as a figure that a notebook shows by itself. It is not one of pyplot's."""
    with _drawn(plot, dpi=100) as figure:
        figure.draw_without_rendering()  # Its ticks are made only now, and must get our style.
        vars(figure)["_repr_png_"] = functools.partial(_png_of, figure)
        return figure


def _png_of(figure: "Figure") -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", metadata={"Software": None})
    return picture.getvalue()
