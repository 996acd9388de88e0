"""Small immutable objects that compiled code keeps in registers, and hints for the compiler."""

import dataclasses
import functools
import typing
from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


class ValueClass(type):
    """The type of `Value` classes, by which the compiler knows a call to one."""


class Value(metaclass=ValueClass):
    """Base of frozen dataclasses whose methods, properties and operators also work in compiled code.

    Fields are ints, bools, floats, values or blocks. A class with `__bool__`, `_head` and `_tail` can be
    looped over.
    """

    __slots__ = ()


@functools.cache
def value_fields(cls: type) -> dict[str, type]:
    """The fields of a value class and their types, in order."""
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
    """As `outline`, and lay its callers out for the case that it is not called."""
    function.__dict__["inlining"] = "cold"
    return function
