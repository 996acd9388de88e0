"""The look that all plots share, and drawing one to a PNG."""

import io
import warnings
from typing import Any

from reports.document import Plot
from simcore.words import printable

# From the Okabe-Ito set, which colour-blind readers can tell apart.
BLUE, ORANGE, GREY = "#0072B2", "#E69F00", "#6b6b6b"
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


def short(name: str, limit: int = 32) -> str:
    """A user's name for something, cut to fit a plot."""
    name = printable(name)
    return name if len(name) <= limit else f"{name[: limit // 3]}…{name[limit // 3 - limit + 1 :]}"


def as_png(plot: Plot) -> bytes:
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(6.8, plot.height), dpi=150, layout="constrained")
        plot.draw(figure.add_subplot())
        picture = io.BytesIO()
        figure.savefig(picture, format="png", metadata={"Software": None})
    return picture.getvalue()
