"""Define `Value`, the base of small immutable objects that compiled code keeps in registers.

This module also has the decorators `inline`, `outline` and `cold`. They tell the compiler how to place a
function's code, and have no effect in the interpreter.
"""

import dataclasses
import functools
import typing
from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


class ValueClass(type):
    """The metaclass of `Value`. By it the compiler knows that a call such as `Cards(...)` makes a value."""


class Value(metaclass=ValueClass):
    """The base of frozen dataclasses whose methods, properties and operators also work in compiled code.

    A field is an int, a bool, a float, another value or a block. Compiled code calls the class's own methods
    for `+`, `-`, `&`, `|`, `in`, `len` and truth, and it compares field by field for `==` and `!=`.

    Compiled code can loop over a value that has three methods: `__bool__` says whether any item is left,
    `_head` returns the first item, and `_tail` returns the value without that item. The interpreter needs
    `__iter__` as well.
    """

    __slots__ = ()


@functools.cache
def value_fields(cls: type) -> dict[str, type]:
    """Return the name and type of each field of a value class, in order."""
    hints = typing.get_type_hints(cls)
    return {field.name: hints[field.name] for field in dataclasses.fields(cls)}


def inline(function: F) -> F:
    """Always compile this function into its callers."""
    function.__dict__["inlining"] = "always"
    return function


def outline(function: F) -> F:
    """Keep this function out of its callers, because it is large or seldom needed."""
    function.__dict__["inlining"] = "never"
    return function


def cold(function: F) -> F:
    """Keep this function out of its callers, and optimise them for the case in which it is not called."""
    function.__dict__["inlining"] = "cold"
    return function
