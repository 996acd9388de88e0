"""The kinds of value that an option of the game can have: numbers, words, and lists of either.

Each function here returns an `AllowedValues` to put in a field's `Annotated` type.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pydantic import BeforeValidator

from simcore.inputs.parsing import (
    choose,
    list_items,
    number_in_range,
    refuse_thousands_in_rising_list,
    yes_or_no,
)
from simcore.messages.errors import BadInput
from simcore.messages.text import listed
from simcore.rules.options.special_entries import MAX_ENTRIES, read_entries

MAX_LIST = 32


@dataclass(frozen=True)
class AllowedValues(BeforeValidator):
    """A pydantic validator whose `func` reads an option's value, and which can also describe the values."""

    allowed: str = ""
    """The allowed values in words, such as `2 to 6`."""
    words: Mapping[str, str] = field(default_factory=dict, compare=False)
    """If the option is a choice of words, these are the words, each with its wording in the browser's form."""


def true_or_false() -> AllowedValues:
    return AllowedValues(yes_or_no, allowed="true or false")


def number(low: int, high: int) -> AllowedValues:
    """Allow a whole number from `low` to `high` inclusive."""
    return AllowedValues(partial(number_in_range, low=low, high=high), allowed=f"{low:,} to {high:,}")


def numbers(low: int, high: int) -> AllowedValues:
    """Allow a list of whole numbers, each from `low` to `high` inclusive."""
    item = number(low, high)
    return AllowedValues(partial(_read_list, item.func), allowed=f"a list of {item.allowed}")


def one_of(words: Mapping[str, str]) -> AllowedValues:
    """Allow exactly one of these words."""
    read = partial(choose, valid=words, what="a value of this option")
    return AllowedValues(read, allowed=listed(words, "or"), words=words)


def any_of(words: Mapping[str, str]) -> AllowedValues:
    """Allow a list of any of these words. It is kept in this order, so that equal choices compare equal."""

    def read(value: Any) -> tuple[str, ...]:
        chosen = _read_list(one_of(words).func, value)
        return tuple(word for word in words if word in chosen)

    return AllowedValues(read, allowed=f"a list of any of {listed(words)}", words=words)


def special_hands() -> AllowedValues:
    """Allow a list of entries that each describe a special hand."""
    return AllowedValues(read_entries, allowed=f"a list of up to {MAX_ENTRIES} entries")


def _read_list(read_item: Callable[..., Any], value: Any) -> tuple[Any, ...]:
    if isinstance(value, str):
        refuse_thousands_in_rising_list(value)
    items = list_items(value)
    if len(items) > MAX_LIST:
        raise BadInput(f"a list may have at most {MAX_LIST} values.")
    return tuple(map(read_item, items))
