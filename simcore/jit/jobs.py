"""Describe a request to the compiler, and the errors of compiling and of running compiled code."""

import typing
from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from simcore.jit.blocks import Block

KEY_LENGTH = 40
SHARED_PREFIX = "shared_"
UNCACHED = "uncached_"
"""A key that starts with this names code that is compiled anew in every process."""


class CompileError(Exception):
    """A function cannot be compiled.

    `cause` says why. `places` are (file, line) pairs: first the faulty line, and then the functions in other
    files through which it was reached. `others` are the further faults that were found with this one.
    """

    def __init__(self, cause: str, places: Sequence[tuple[str, int]]) -> None:
        super().__init__(cause)
        self.cause = cause
        self.places = list(places)
        self.others: list[CompileError] = []

    @property
    def faults(self) -> list["CompileError"]:
        """This fault and the others."""
        return [self, *self.others]

    @staticmethod
    def joining(errors: Sequence["CompileError"]) -> "CompileError":
        """Return one error with the faults of all these, each once and in the order of their lines."""
        distinct = {(*fault.places[:1], fault.cause): fault for error in errors for fault in error.faults}
        in_order = sorted(distinct.values(), key=lambda fault: fault.places[:1])
        first, *others = (CompileError(fault.cause, fault.places) for fault in in_order)
        first.others = others
        return first

    def reached_through(self, function: Callable[..., Any]) -> "CompileError":
        """Return a copy whose faults also have the place of `function`, unless they have one in its file."""
        code = function.__code__
        copy = CompileError.joining([self])
        for fault in copy.faults:
            if all(file != code.co_filename for file, _ in fault.places):
                fault.places.append((code.co_filename, code.co_firstlineno))
        return copy


class NativeError(Exception):
    """Compiled code raised an exception, of which only the text is known."""


class ExpectedSignature(NamedTuple):
    """A demand that `function`, given arguments of these types, always returns the type `returns`."""

    function: Callable[..., Any]
    arguments: tuple[type, ...]
    returns: type


FieldName = tuple[type[Block], str]
"""The class of a block, and the name of one of its fields."""


class Job(NamedTuple):
    """A request to compile `function`, and all that it calls, for arguments of the given types."""

    function: Callable[..., Any]
    arguments: tuple[type, ...]
    expected_signatures: Sequence[Sequence[ExpectedSignature]] = ()
    """These are checked first, group by group. All the faults of the first group that has any are reported."""
    constants: Mapping[FieldName, int] = MappingProxyType({})
    """One-word fields of read-only blocks that are not to be read from memory, with the word of each."""
    replacements: Mapping[Callable[..., Any], Callable[..., Any]] = MappingProxyType({})
    """For a function with annotated arguments, another function to call wherever it is called."""
    extensions: Sequence[str] = ()
    """The text of any files that may teach numba new functions, on which a user's code may depend."""
    further_entries: Sequence[tuple[Callable[..., Any], tuple[type, ...]]] = ()
    """More functions to call from outside, with their arguments. They share all helpers with the first."""
    optimise_twice: bool = False
    """A second round of optimising adds a fifth to LLVM's time, and speeds the engine up by as much as a tenth."""
    unrolls_loops: bool = False
    """That pays only where many loops have a known length: in a net, and where the rules are constants."""
    wide: bool = False
    """See `simcore.jit.width`."""


def argument_types(function: Callable[..., Any]) -> tuple[type, ...]:
    """Return the types with which a function's arguments are annotated."""
    return tuple(kind for name, kind in typing.get_type_hints(function).items() if name != "return")


def shared_symbol(function: Callable[..., Any]) -> str | None:
    """Return the symbol by which machine code calls a `shared` function, and None for any other function."""
    return function.__dict__.get("shared_symbol")
