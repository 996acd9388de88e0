"""Build the small pieces of messages: quotations that are safe to show, lists, plurals and suggestions."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

_MOST_CHOICES_LISTED = 15


def quote(value: Any, limit: int = 60) -> str:
    """Return a user's value in quotes, cut to `limit` characters and safe to print."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if len(text) > limit:
        text = text[:limit] + "..."
    return f"'{printable(text)}'"


def printable(text: str) -> str:
    """Return the text with its control characters written as escapes, so that a terminal cannot obey them."""
    return "".join(letter if letter.isprintable() else repr(letter).strip("'") for letter in text)


def safe_csv_cell(cell: Any) -> Any:
    """Return a value for a CSV file. Text that a spreadsheet would run as a formula gets a `'` before it."""
    if not isinstance(cell, str):
        return cell
    if cell.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + printable(cell)
    return printable(cell)


def listed(words: Iterable[Any], joiner: str = "and") -> str:
    """Return the words as an English list, such as `a, b and c`."""
    texts = list(map(str, words))
    if len(texts) <= 1:
        return "".join(texts)
    *others, last = texts
    return f"{', '.join(others)} {joiner} {last}"


def counted(number: int, thing: str) -> str:
    """Return a number with its noun, such as `1 card` or `2,000 games`."""
    return f"{number:,} {thing}" if number == 1 else f"{number:,} {thing}s"


def normalise_name(word: str) -> str:
    """Return the form in which names are compared: in lower case, with `_` for each hyphen or space."""
    return re.sub(r"[-\s_]", "_", unicodedata.normalize("NFKC", word).strip().lower())


def suggestion(word: str, valid: Iterable[str]) -> str:
    """Return a hint that names the valid word nearest to `word`, and lists them all if they are few."""
    spellings = {normalise_name(name): name for name in valid}
    nearest = difflib.get_close_matches(normalise_name(word[:100]), spellings, n=1, cutoff=0.5)
    typed = normalise_name(word)
    if typed and not nearest:
        nearest = [name for name in spellings if typed in name]
    sentences = []
    if nearest:
        sentences.append(f"Did you mean '{spellings[nearest[0]]}'?")
    if 0 < len(spellings) <= _MOST_CHOICES_LISTED:
        sentences.append(f"The choices are {listed(spellings.values())}.")
    return " ".join(sentences)
