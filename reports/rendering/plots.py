"""The look that all plots share, and drawing one to a PNG."""

import functools
import io
from pathlib import Path
from typing import Any

from reports.rendering.document import Plot
from simcore.text import printable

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


def plot_label(name: str, limit: int = 32) -> str:
    """Return a user's name for something as a plot can show it: cut to fit, and in letters that the font has."""
    from anyascii import anyascii

    name = "".join(
        letter if ord(letter) in _drawable_letters() else anyascii(letter) or "?"
        for letter in printable(name)
    )
    return name if len(name) <= limit else f"{name[: limit // 3]}…{name[limit // 3 - limit + 1 :]}"


@functools.cache
def _drawable_letters() -> frozenset[int]:
    """Return the characters of the font that comes with matplotlib, and so is the same on every machine."""
    import matplotlib
    from matplotlib.ft2font import FT2Font

    font = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    return frozenset(FT2Font(str(font)).get_charmap())


def as_png(plot: Plot) -> bytes:
    """Draw a plot, ignoring any settings in the user's matplotlibrc."""
    import matplotlib.style
    from matplotlib.figure import Figure

    with matplotlib.style.context(["default", _STYLE]):
        figure = Figure(figsize=(6.8, plot.height), dpi=150, layout="constrained")
        plot.draw(figure.add_subplot())
        picture = io.BytesIO()
        figure.savefig(picture, format="png", metadata={"Software": None})
    return picture.getvalue()
