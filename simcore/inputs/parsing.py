"""Read names, numbers, lists and yes or no as people type them.

The readers take text from a command line as well as values from TOML, JSON or Python. Each raises `BadInput`
for a value that it cannot read, and for one that could mean two things, such as `5.000`.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from simcore.messages.errors import BadInput, errors_about
from simcore.messages.text import normalise_name, quote, suggestion

_YES = ("true", "yes", "on", "y", "1")
_NO = ("false", "no", "off", "n", "0")
# This matches `1,500` and `1 000 000`, which have the same mark before every group of three digits.
_WITH_THOUSANDS_MARKS = re.compile(r"[+-]?[1-9]\d{0,2}([,_' ])\d{3}(\1\d{3})*")
# This matches `5.000`, which is five in English and five thousand in German.
_WITH_AMBIGUOUS_POINT = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")
_NUMBER = re.compile(r"(?P<digits>[+-]?\d[\d_]{0,30}(?:\.\d{1,30})?(?:e\+?\d{1,2})?)(?P<suffix>[km]?)")
_MULTIPLIERS = {"": 1, "k": 1000, "m": 1_000_000}


def choose(word: Any, valid: Iterable[str], what: str, advice: str = "") -> str:
    """Return the valid name that `word` spells, or refuse it with a suggestion.

    For the error, `what` names the kind of thing, such as "a preset", and `advice` follows the suggestion.
    """
    valid = list(valid)
    typed = normalise_name(str(word))
    for name in valid:
        if normalise_name(name) == typed:
            return name
    sentences = [f"{quote(word)} is not {what}.", suggestion(str(word), valid), advice]
    raise BadInput(" ".join(filter(None, sentences)))


def with_plain_signs(text: str) -> str:
    """Return a number's text with ordinary digits and spaces, and with a hyphen for any kind of dash."""
    return re.sub("[\u2010-\u2014\u2212]", "-", unicodedata.normalize("NFKC", text))


def whole_number(value: Any) -> int:
    """Read a whole number, in any of the forms `200000`, `200_000`, `200,000`, `2e5` and `200k`."""
    if isinstance(value, int) and not isinstance(value, bool):
        return value
    text = with_plain_signs(str(value)).strip().lower()
    if _WITH_THOUSANDS_MARKS.fullmatch(text):
        text = re.sub(r"[,_' ]", "", text)
    if _WITH_AMBIGUOUS_POINT.fullmatch(text):
        raise BadInput(
            f"{quote(value)} could be {text.replace('.', '')} or {float(text):g}; write one of those."
        )
    found = _NUMBER.fullmatch(text)
    if found:
        number = Decimal(found["digits"].replace("_", "")) * _MULTIPLIERS[found["suffix"]]
        if number == number.to_integral_value():
            return int(number)
    raise BadInput(f"{quote(value)} is not a whole number.")


def decimal_number(value: Any) -> float:
    """Read a number that may have a decimal point. One that was written without it stays an int."""
    text = with_plain_signs(str(value)).strip()
    if re.fullmatch(r"[+-]?\d*\.\d+(e[+-]?\d{1,3})?", text) and not _WITH_AMBIGUOUS_POINT.fullmatch(text):
        return float(text)
    try:
        return whole_number(value)
    except BadInput as error:
        raise BadInput(str(error).replace("a whole number", "a number")) from None


def number_in_range(value: Any, low: int, high: int) -> int:
    """Read a whole number from `low` to `high` inclusive. The caller must put its name before any error."""
    number = whole_number(value)
    if not low <= number <= high:
        raise BadInput(f"must be from {low:,} to {high:,}, not {quote(value)}.")
    return number


def number_within(value: Any, low: int, high: int, name: str) -> int:
    """Read a whole number from `low` to `high` inclusive. `name` is the option or key to name in an error."""
    with errors_about(name):
        number = whole_number(value)
    if not low <= number <= high:
        raise BadInput(f"{name} must be from {low:,} to {high:,}, not {quote(value)}.")
    return number


def percentage_points(value: Any) -> float:
    """Read a positive number of percentage points, such as `0.5` or `0.5%`. The caller must name it in any error."""
    try:
        points = float(str(value).strip().removesuffix("%"))
    except ValueError:
        points = None
    if points is None or not 0.001 <= points <= 50:
        raise BadInput(f"is in percentage points, from 0.001 to 50, like 0.5; not {quote(value)}.")
    return points


def yes_or_no(value: Any) -> bool:
    """Read a truth value, such as `true`, `no`, `on` or `0`."""
    word = normalise_name(str(value))
    if word not in _YES and word not in _NO:
        raise BadInput(f"{quote(value)} is neither true nor false. Write true, false, yes or no.")
    return word in _YES


def refuse_thousands_in_list(text: str) -> None:
    """Refuse a list in which a number seems to have a comma for its thousands."""
    # In `1,000`, the part after the comma starts with a zero, so it is hardly a number of its own.
    found = re.search(r"\b[1-9]\d{0,2},0\d\d\b", text)
    if not found and ", " in text:
        # In `800, 1,200`, other commas have a space after them and this one has none.
        found = re.search(r"\b[1-9]\d?,\d{3}\b", text)
    if found:
        as_one = found[0].replace(",", "")
        as_two = found[0].replace(",", ", ")
        raise BadInput(f"{quote(found[0])} in a list could be {as_one} or {as_two}; write one of those.")


def refuse_two_scores_as_one(value: Any) -> None:
    """Refuse a score such as `500,300`, in which a comma could mark thousands or stand between two scores."""
    found = re.fullmatch(r"([+-]?[1-9]\d?[05])[, ]([1-9]\d[05])", with_plain_signs(str(value)).strip())
    if found:
        raise BadInput(
            f"{quote(value)} could be one score of {found[1]}{found[2]}, or two scores of {found[1]} and {found[2]}. "
            "Write one score with no comma, and put a colon between the scores of several sides."
        )


def refuse_thousands_in_rising_list(text: str) -> None:
    """Refuse a list of numbers that falls, but would rise if a comma in it marked thousands: `500,1,200`."""
    for found in re.finditer(r"(?<![\d-])(?=(\d{1,9}), *(\d\d?),(\d{3})\b)", text):
        before, thousands, rest = found.groups()
        if int(thousands) < int(before) <= int(thousands + rest):
            raise BadInput(
                f"'{thousands},{rest}' in a list could be {thousands}{rest} or {thousands}, {rest}; write one of those."
            )


def list_items(value: Any) -> list[Any]:
    """Return a list, given a list or text such as `a,b,c`. The word `none` is an empty list."""
    if isinstance(value, list | tuple):
        return list(value)
    text = unicodedata.normalize("NFKC", str(value)).strip().strip("[]")
    if normalise_name(text) == "none":
        return []
    refuse_thousands_in_list(text)
    # A space before a leading zero marks thousands, as in `1 000`.
    text = re.sub(r"(?<=\d) (?=0\d\d\b)", "", text)
    if re.search("[,;]", text):
        # The items are separated by punctuation, so the space in `1 500` marks thousands too.
        text = re.sub(r"\b(\d\d?) (?=\d{3}\b)", r"\1", text)
    return [word.strip("\"'") for word in re.split(r"[,;\s]+", text) if word]


def one_or_many(value: Any) -> list[Any]:
    """Return the values of a repeatable option as a list. A single one may be given as it is."""
    is_several = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
    return list(value) if is_several else [value]


def assignments(pairs: Iterable[str], example: str) -> dict[str, str]:
    """Read `key=value` strings into a dict with normalised keys. An error shows `example` as a good one."""
    values: dict[str, str] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals or not key.strip():
            raise BadInput(f"{quote(pair)} should be a name, = and a value, like {example}.")
        name, value = normalise_name(key), value.strip()
        if name in values and values[name] != value:
            raise BadInput(f"{quote(key)} is given twice, with different values. Keep one.")
        values[name] = value
    return values
