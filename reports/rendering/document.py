"""A report's content, apart from how it is shown: the terminal and the HTML page both draw from this."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class TextTable:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numbers_from: int = 1
    """Columns from this one on hold numbers, and are set to the right."""


@dataclass(frozen=True)
class Plot:
    name: str
    """Of its file, without the ending."""
    description: str
    draw: "Callable[[Axes], None]"
    height: float = 3.6


@dataclass(frozen=True)
class Section:
    title: str = ""
    text: Sequence[str] = ()
    table: TextTable | None = None
    plot: Plot | None = None
    code: str = ""
    in_terminal: bool = True
    link: str = ""
    """A page with more, by its path from this one."""


@dataclass(frozen=True)
class Document:
    title: str
    verdict: str = ""
    sections: Sequence[Section] = field(default_factory=list)


JsonAndDocument = tuple[Any, Document]
"""For `--json`, and for people."""


def label_of(name: str) -> str:
    """`cards_in_hand` as a label."""
    return name.replace("_", " ").capitalize()


def number(value: float, places: int = 0, sign: bool = False) -> str:
    if not math.isfinite(value):
        return "-"
    return f"{round(value, places) + 0.0:{'+' if sign else ''},.{places}f}"


def places_for(low: float, high: float, least: int) -> int:
    """Enough decimals that the two ends of an interval do not print alike."""
    width = high - low
    return max(least, min(math.ceil(-math.log10(width / 2)), 6)) if width > 0 else least


def interval(low: float, high: float, least: int = 0, sign: bool = False) -> str:
    places = places_for(low, high, least)
    return f"{number(low, places, sign)} to {number(high, places, sign)}"


def percent(rate: float, places: int = 1) -> str:
    return f"{number(100 * rate, places)} %"


def percent_estimate(value: float, low: float, high: float, least: int = 1) -> str:
    """`53.1 % (52.8 to 53.4)`."""
    return f"{percent(value, places_for(100 * low, 100 * high, least))} ({interval(100 * low, 100 * high, least)})"
