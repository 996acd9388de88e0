"""Put users' words and numbers into text that is safe to show."""

from collections.abc import Iterable
from typing import Any


def quote(value: Any, limit: int = 60) -> str:
    """A user's text, shortened and with nothing in it that a terminal would obey."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return f"'{printable(text if len(text) <= limit else text[:limit] + '...')}'"


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def as_cell(cell: Any) -> Any:
    """Keeps a spreadsheet from taking text for a formula."""
    if not isinstance(cell, str):
        return cell
    return ("'" if cell.lstrip().startswith(("=", "+", "-", "@")) else "") + printable(cell)


def listed(words: Iterable[Any], joiner: str = "and") -> str:
    """`a, b and c`."""
    *most, last = list(map(str, words)) or [""]
    return f"{', '.join(most)} {joiner} {last}" if most else last


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}" if number == 1 else f"{number:,} {thing}s"
