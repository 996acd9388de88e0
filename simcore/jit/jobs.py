"""What the compiler is asked to do, and the ways in which that can fail."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple


class CompileError(Exception):
    """Code that cannot be compiled. `places` are (file, line), from the fault out to its callers."""

    def __init__(self, cause: str, places: Sequence[tuple[str, int]]) -> None:
        super().__init__(cause)
        self.cause, self.places = cause, list(places)


class NativeError(Exception):
    """Compiled code raised an exception, of which only the text is known."""


class ExpectedSignature(NamedTuple):
    """A function that the code calls, which must compile for these arguments to this result."""

    function: Callable[..., Any]
    arguments: tuple[type, ...]
    returns: type


Bindings = Mapping[Any, Any]
"""A function to compile in place of another; or by class and name, a constant block in place of a field."""


class Job(NamedTuple):
    function: Callable[..., Any]
    arguments: tuple[type, ...]
    promises: Sequence[ExpectedSignature]
    bindings: Bindings
