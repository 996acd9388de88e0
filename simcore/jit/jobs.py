"""Describe a request to the compiler, and the errors of compiling and of running compiled code."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple


class CompileError(Exception):
    """A function cannot be compiled.

    `cause` says why. `places` are (file, line) pairs: first the faulty line, and then the functions in other
    files through which it was reached.
    """

    def __init__(self, cause: str, places: Sequence[tuple[str, int]]) -> None:
        super().__init__(cause)
        self.cause = cause
        self.places = list(places)


class NativeError(Exception):
    """Compiled code raised an exception, of which only the text is known."""


class ExpectedSignature(NamedTuple):
    """A demand that `function`, given arguments of these types, always returns the type `returns`."""

    function: Callable[..., Any]
    arguments: tuple[type, ...]
    returns: type


Bindings = Mapping[Any, Any]
"""Substitutions that specialise compiled code. There are two kinds of entry.

`{function: replacement}` compiles every call of the function as a call of the replacement.
`{(block class, field name): block}` compiles every read of that field as the given block, a constant.
"""


class Job(NamedTuple):
    """A request to compile `function`, and all that it calls, for arguments of the given types."""

    function: Callable[..., Any]
    arguments: tuple[type, ...]
    expected_signatures: Sequence[ExpectedSignature]
    """These are checked first, so that a wrong return type is blamed on the function that returns it."""
    bindings: Bindings
