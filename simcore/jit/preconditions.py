"""Check the arguments of a function, but only when a user's code calls it.

Some operations give nonsense for arguments that the engine and the built-in strategies never pass, and are too hot
to check every time. A user's slip there must stop the run, and not turn into a finding.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

from simcore.jit.bounds import is_built_in_file

F = TypeVar("F", bound=Callable[..., Any])


def checked_for_users(precondition: Callable[..., None]) -> Callable[[F], F]:
    """Return a decorator. `precondition` takes the same arguments as the function, and raises if they are wrong.

    The wrapper is for the interpreter. The compiler looks through it, and calls the two functions itself.
    """

    def decorate(function: F) -> F:
        @functools.wraps(function)
        def checked(*arguments: Any, **keywords: Any) -> Any:
            frame: Any = inspect.currentframe()
            if not is_built_in_file(frame.f_back.f_code.co_filename):
                precondition(*arguments, **keywords)
            return function(*arguments, **keywords)

        checked.__dict__["precondition"] = precondition
        return cast(F, checked)

    return decorate


def precondition_of(function: Callable[..., Any]) -> Callable[..., None] | None:
    """Return the check that a user's call of this function must pass, if it has one."""
    return function.__dict__.get("precondition")


def without_check(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return the function that does the work."""
    return function.__dict__["__wrapped__"] if precondition_of(function) else function
