"""Compile one source in two widths, so that a narrow program pays nothing for what only a wide one needs.

Three things differ between the widths:

- `WIDE` is a constant, and so is the `wide_if` field of a block. A branch that they rule out is never translated.
- A `wide_field` of a `Value` exists only in a wide program. A narrow one reads its default, and never stores it.
- Each width has its own entries in the cache.

Memory is laid out alike in both, so Python reads a block without knowing which program wrote it. The interpreter is
always wide.
"""

import contextlib
import contextvars
import dataclasses
import enum
import functools
from typing import Any, TypeVar, cast

from simcore.messages.context import holding

T = TypeVar("T")


_has_wide_limits = contextvars.ContextVar("wide limits", default=True)


class Switch(enum.Enum):
    """A condition that the back end replaces with the width of the program."""

    WIDE = enum.auto()
    WIDE_LIMITS = enum.auto()

    def __bool__(self) -> bool:
        return self is Switch.WIDE or _has_wide_limits.get()


WIDE = cast(bool, Switch.WIDE)
"""This is true, except in a narrow program. Only built-in code may use it, and only as the condition of an `if`."""

WIDE_LIMITS = cast(bool, Switch.WIDE_LIMITS)
"""This is `WIDE` for the checks of users' code, which `limits_of_width` can make false in the interpreter too."""

DECIDING_FIELDS: set[str] = set()
"""The names that classes of blocks have given as their `wide_if`."""

_is_translating_wide = contextvars.ContextVar("wide", default=False)


def wide_field(default: T) -> T:
    """Declare a field of a `Value` that a narrow program leaves out."""
    return dataclasses.field(default=default, metadata={"wide": True})


@functools.cache
def wide_fields(cls: type) -> dict[str, Any]:
    """Return the name and the default of each field that a narrow program leaves out of this class."""
    return {field.name: field.default for field in dataclasses.fields(cls) if field.metadata.get("wide")}


def limits_of_width(wide: bool) -> contextlib.AbstractContextManager[None]:
    """Within this block the interpreter refuses in a user's code what a program of this width would refuse."""
    return holding(_has_wide_limits, wide)


def translating(wide: bool) -> contextlib.AbstractContextManager[None]:
    """Within this block the back end translates functions for this width."""
    return holding(_is_translating_wide, wide)


def is_translating_wide() -> bool:
    return _is_translating_wide.get()
