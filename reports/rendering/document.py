"""The structure of a report, and the formatting of the numbers in it.

A `Document` holds what a report says and nothing about how it looks. The modules in `reports.content` build
documents, and `terminal.py` and `html.py` both draw the same one.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from reports.rendering.cards import CardRow

if TYPE_CHECKING:
    from matplotlib.axes import Axes as Axes
else:
    Axes = Any  # matplotlib is slow to import, and is needed only to draw.

_MOST_PLACES = 6


@dataclass(frozen=True)
class TextTable:
    """A table whose cells are already formatted. A header of empty strings is not shown."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numbers_from: int = 1
    """The index of the first column that holds numbers. It and all later columns are aligned right."""


@dataclass(frozen=True)
class Plot:
    """A chart, which is drawn only if the report is saved as a page."""

    name: str
    """The name of its file, without `.png`."""
    description: str
    """The text that stands in for the picture, for a reader who cannot see it."""
    draw: Callable[[Axes], None]
    height: float = 3.6
    """The height in inches. All plots have the same width."""


@dataclass(frozen=True)
class Section:
    """One part of a report. Every field is optional."""

    title: str = ""
    text: Sequence[str] = ()
    """The paragraphs."""
    table: TextTable | None = None
    plot: Plot | None = None
    code: str = ""
    """Text to show exactly as it is, such as a command to copy."""
    in_terminal: bool = True
    """Whether the terminal shows this section."""
    on_page: bool = True
    """Whether the HTML page shows it."""
    cards: Sequence[CardRow] = ()
    """A picture of cards, which only the page shows."""
    items: Sequence[str] = ()
    """A list, which follows the paragraphs."""
    is_hand: bool = False
    """Whether it is a hand of a quiz. In print, two stand side by side."""
    choices: Sequence[tuple[str, bool]] = ()
    """Answers to click on screen, each with whether it is right. The paragraphs are hidden until one is clicked."""
    is_folded: bool = False
    """Whether the page shows only its title until that is clicked."""
    starts_page: bool = False
    """Whether it starts a new sheet when the page is printed."""
    is_screen_only: bool = False
    """Whether it is left out when the page is printed."""
    is_print_only: bool = False
    link: str = ""
    """The relative path of a page with more detail."""


@dataclass(frozen=True)
class Document:
    """A whole report."""

    title: str
    verdict: str = ""
    """The answer in a sentence or two, which is shown first and in bold."""
    sections: Sequence[Section] = field(default_factory=list)
    page: str = ""
    """The name of a second file to which the page is saved, besides the usual one."""
    is_handout: bool = False
    """Whether it is for players to print. Its title then stands out, and it gets no notes on how it was made."""
    in_columns: bool = False
    """Whether it is printed in two columns."""
    print_size: float = 11
    """The size of its type in print, in points."""
    is_one_page: bool = False
    """Whether it is set closely enough to print on one sheet."""

    @property
    def plots(self) -> list[Plot]:
        """Its plots, of which the first is the main one."""
        return [section.plot for section in self.sections if section.plot]


JsonAndDocument = tuple[Any, Document]
"""One answer in two forms: the data that `--json` prints, and the report for people."""


def labelled_table(rows: Sequence[Sequence[str]]) -> TextTable:
    """Return a table with no header, in which each row is a label and a text."""
    return TextTable(("", ""), rows, numbers_from=2)


def label_of(name: str) -> str:
    """Turn a name such as `cards_in_hand` into the label `Cards in hand`."""
    return name.replace("_", " ").capitalize()


def capitalised(words: str) -> str:
    """Return the words with a capital first letter. Unlike `str.capitalize`, this leaves the rest as it is."""
    return words[0].upper() + words[1:]


def number(value: float, places: int = 0, sign: bool = False) -> str:
    """Format a number like `1,234.5`, or as a dash if it is not finite. `sign` writes a plus sign too."""
    if not math.isfinite(value):
        return "-"
    rounded = round(value, places) + 0.0  # Adding zero turns -0.0 into 0.0.
    plus = "+" if sign else ""
    return f"{rounded:{plus},.{places}f}"


def speed(per_second: float) -> str:
    """Format a speed like `1,234`. A slow one, as of a player that searches, keeps two places: `0.23`."""
    return number(per_second, places=2 if per_second < 10 else 0)


def places_for(low: float, high: float, min_places: int) -> int:
    """Return enough decimal places that the two ends of an interval do not print alike."""
    width = high - low
    if width > 0:
        needed = math.ceil(-math.log10(width / 2))
        return max(min_places, min(needed, _MOST_PLACES))
    return min_places


def interval(low: float, high: float, min_places: int = 0, sign: bool = False) -> str:
    """Format an interval like `52.8 to 53.4`."""
    places = places_for(low, high, min_places)
    return f"{number(low, places, sign)} to {number(high, places, sign)}"


def percent(rate: float, places: int = 1) -> str:
    """Format a rate from 0 to 1 like `53.1 %`."""
    return f"{number(100 * rate, places)} %"


def percent_estimate(value: float, low: float, high: float, min_places: int = 1) -> str:
    """Format a rate and its interval like `53.1 % (52.8 to 53.4)`."""
    places = places_for(100 * low, 100 * high, min_places)
    return f"{percent(value, places)} ({interval(100 * low, 100 * high, min_places)})"


def rate_change(value: float, low: float, high: float) -> tuple[str, str]:
    """Format a change in a rate, and its interval, in percentage points: `+3.1` and `+2.8 to +3.4`."""
    return number(100 * value, 1, sign=True), interval(100 * low, 100 * high, 1, sign=True)
