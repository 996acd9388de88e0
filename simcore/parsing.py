"""Reads names, numbers and yes or no as people type them."""

import difflib
import os
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, TypeVar

from simcore.errors import BadInput
from simcore.text import listed, quote

T = TypeVar("T")

_YES_NO = dict.fromkeys(("true", "yes", "on", "y", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "n", "0"), False
)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,_' ])\d{3}(\1\d{3})*")
_NUMBER = re.compile(r"([+-]?\d[\d_]{0,30}(?:\.\d{1,30})?(?:e\+?\d{1,2})?)([km]?)")
_MULTIPLIERS = {"": 1, "k": 1000, "m": 1_000_000}


def normalise_name(word: str) -> str:
    """The form in which names are compared: letter case is ignored, and `-` equals `_`."""
    return re.sub(r"[-\s_]", "_", unicodedata.normalize("NFKC", word).strip().lower())


def suggestion(word: str, valid: Iterable[str]) -> str:
    """A sentence that names the nearest valid word, and all of them if they are few."""
    names = {normalise_name(name): name for name in valid}
    near = difflib.get_close_matches(normalise_name(word[:100]), names, n=1, cutoff=0.5)
    near = near or [name for name in names if normalise_name(word) and normalise_name(word) in name][:1]
    guess = f"Did you mean '{names[near[0]]}'? " if near else ""
    choices = f"The choices are {listed(names.values())}." if 0 < len(names) <= 15 else ""
    return (guess + choices).strip()


def choose(word: Any, valid: Iterable[str], what: str, otherwise: str = "") -> str:
    """The valid name that `word` spells. `what` says what kind of name it is."""
    valid = list(valid)
    for name in valid:
        if normalise_name(name) == normalise_name(str(word)):
            return name
    raise BadInput(
        " ".join(filter(None, [f"{quote(word)} is not {what}.", suggestion(str(word), valid), otherwise]))
    )


def with_plain_signs(text: str) -> str:
    """Return a number's text with ordinary digits and spaces, and with a hyphen for any kind of dash."""
    return re.sub("[\u2010-\u2014\u2212]", "-", unicodedata.normalize("NFKC", text))


def whole_number(value: Any) -> int:
    """Reads `200000`, `200_000`, `200,000`, `2e5` and `200k`."""
    if isinstance(value, int) and not isinstance(value, bool):
        return value
    text = with_plain_signs(str(value)).strip().lower()
    if _GROUPED.fullmatch(text):
        text = re.sub(r"[,_' ]", "", text)
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}\.\d{3}", text):
        raise BadInput(
            f"{quote(value)} could be {text.replace('.', '')} or {float(text):g}; write one of those."
        )
    if found := _NUMBER.fullmatch(text):
        number = Decimal(found[1].replace("_", "")) * _MULTIPLIERS[found[2]]
        if number == number.to_integral_value():
            return int(number)
    raise BadInput(f"{quote(value)} is not a whole number.")


def number_within(value: Any, low: int, high: int, name: str) -> int:
    try:
        number = whole_number(value)
    except BadInput as error:
        raise BadInput(f"{name}: {error}") from None
    if not low <= number <= high:
        raise BadInput(f"{name} must be from {low:,} to {high:,}, not {quote(value)}.")
    return number


def percentage_points(value: Any, name: str) -> float:
    """A positive number of percentage points, such as `0.5` or `0.5%`, as a fraction."""
    try:
        points = float(str(value).strip().removesuffix("%"))
    except ValueError:
        points = 0.0
    if not 0.001 <= points <= 50:
        raise BadInput(f"{name} is in percentage points, from 0.001 to 50, like 0.5; not {quote(value)}.")
    return points / 100


def yes_or_no(value: Any) -> bool:
    if (answer := _YES_NO.get(normalise_name(str(value)))) is None:
        raise BadInput(f"{quote(value)} is neither true nor false. Write true, false, yes or no.")
    return answer


def refuse_thousands_in_list(text: str) -> None:
    """Refuse a list in which a number seems to have a comma for its thousands."""
    found = re.search(r"\b[1-9]\d{0,2},0\d\d\b", text)
    if not found and ", " in text:
        found = re.search(r"\b[1-9]\d?,\d{3}\b", text)
    if found:
        readings = f"{found[0].replace(',', '')} or {found[0].replace(',', ', ')}"
        raise BadInput(f"{quote(found[0])} in a list could be {readings}; write one of those.")


def list_items(value: Any) -> list[Any]:
    """Return a list, given a list or text such as `a,b,c`. The word `none` is an empty list."""
    if isinstance(value, list | tuple):
        return list(value)
    text = unicodedata.normalize("NFKC", str(value)).strip().strip("[]")
    if normalise_name(text) == "none":
        return []
    refuse_thousands_in_list(text)
    # A space marks thousands before a leading zero, as in `1 000`; and in `1 500` if commas part the list.
    text = re.sub(r"(?<=\d) (?=0\d\d\b)", "", text)
    if re.search("[,;]", text):
        text = re.sub(r"\b(\d\d?) (?=\d{3}\b)", r"\1", text)
    return [word.strip("\"'") for word in re.split(r"[,;\s]+", text) if word]


def one_or_many(value: Any) -> list[Any]:
    """The values of an option that may be repeated, where Python callers may also give a single one."""
    return [value] if isinstance(value, str | os.PathLike) else list(value)


def flattened(values: Iterable[Any]) -> list[Any]:
    """The arguments of a function that takes any number, where Python callers may also give one list."""
    return [part for value in values for part in (value if isinstance(value, list | tuple) else [value])]


def assignments(pairs: Iterable[str], example: str) -> dict[str, str]:
    """Reads `key=value` strings."""
    found: dict[str, str] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals or not key.strip():
            raise BadInput(f"{quote(pair)} should be a name, = and a value, like {example}.")
        if found.setdefault(normalise_name(key), value.strip()) != value.strip():
            raise BadInput(f"{quote(key)} is given twice, with different values. Keep one.")
    return found
