"""Reduce one of numba's long error messages to a line number and a one-line cause.

numba gives most of the facts only as text, so this module matches the wording of its messages. A message that
matches no pattern is reported by its first line.
"""

import difflib
import re
from collections.abc import Callable, Iterable
from typing import Any

from simcore.jit.jobs import CompileError

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
# The group is the call that numba could not type, such as `max(Cards, key=...)`.
_NO_IMPLEMENTATION = re.compile(r"No implementation of function .*?>>> (.*?)\n", re.S)
_PYTHON_TYPE_NAMES = {"int64": "int", "float64": "float", "unicode_type": "str", "none": "None"}


def spelling_hint(name: str, known: Iterable[str]) -> str:
    """Return "; did you mean ...?" with the known name that is nearest to `name`, or "" if none is near."""
    public = [word for word in known if not word.startswith("_")]
    nearest = difflib.get_close_matches(name, public, n=1)
    return f"; did you mean '{nearest[0]}'?" if nearest else ""


def with_python_type_names(text: str) -> str:
    """Return a message with numba's names for types replaced by Python's."""
    text = re.sub(r"Literal\[(\w+)\]\([^)]*\)", r"\1", text)  # "Literal[int](3)" becomes "int".
    text = re.sub(r"<iv=[^>]*>", "", text)  # This is the initial value of a list or a dict.
    text = re.sub(r"OptionalType\((.*?)\)", r"\1 or None", text)
    return re.sub(r"\b(int64|float64|unicode_type|none)\b", lambda match: _PYTHON_TYPE_NAMES[match[0]], text)


def explain(error: Exception, function: Callable[..., Any], line: int | None = None) -> CompileError:
    """Return the `CompileError` for an exception that numba raised while it translated `function`.

    `line` is the line of the fault, if the caller knows it.
    """
    text = _COLOUR_CODE.sub("", str(error))
    code = function.__code__
    line = line or _line_number(error, text, code.co_filename) or code.co_firstlineno
    cause = _cause(text, function) or type(error).__name__
    return CompileError(with_python_type_names(cause), [(code.co_filename, line)])


def _line_number(error: Exception, text: str, file: str) -> int | None:
    """Return the line of the fault, from the most reliable source that the error has."""
    if found := re.search(r"During: lowering .* \((\d+)\)$", text, re.M):
        return int(found[1])
    location = getattr(error, "loc", None)
    if location is not None and location.filename == file:
        line: int | None = location.line
        return line
    if found := re.search(r'File ".*?", line (\d+)', text):
        return int(found[1])
    return None


def _cause(text: str, function: Callable[..., Any]) -> str:
    return _unusable_name(text, function) or _unusable_operation(text, function) or _first_line(text)


def _unusable_name(text: str, function: Callable[..., Any]) -> str | None:
    """Return the cause if it is a name that is undefined, or whose object compiled code cannot use."""
    if found := re.search(r"NameError: name '(\w+)' is not defined", text):
        known = [*function.__globals__, *function.__code__.co_varnames]
        return f"the name '{found[1]}' is not defined" + spelling_hint(found[1], known)
    if found := re.search(r"Unknown attribute '(\w+)' of type Module\(<module 'math'", text):
        return _unusable_math_function(found[1])
    if found := re.search(r"Untyped global name '(\w+)'", text):
        name = found[1]
        if getattr(function.__globals__.get(name), "__module__", "") == "math":
            return _unusable_math_function(name)
        return f"compiled code cannot use '{name}'; it can use numbers, tuples, numpy arrays and functions"
    return None


def _unusable_math_function(name: str) -> str:
    return f"compiled code cannot use math.{name}; the manual lists the math functions that it can"


def _unusable_operation(text: str, function: Callable[..., Any]) -> str | None:
    """Return the cause if it is an operation that does not suit its operands, or a clash of types."""
    if found := _NO_IMPLEMENTATION.search(text):
        call = found[1]
        fix = "; write a loop in place of key=" if "key=" in call else ""
        return f"compiled code cannot do {call}{fix}"
    if found := re.search(r"Invalid use of getiter with parameters \((.*)\)", text):
        return f"a loop cannot go over {found[1]}; it can over Cards, Ranks, a range, a tuple or an array"
    if found := re.search(r"Can't unify return type from the following types: (.*)", text):
        return f"{function.__name__} returns different types in different places: {found[1]}"
    if found := re.search(r"Cannot unify (.*?) and (.*?) for '([A-Za-z_]\w*)?", text):
        first_type, second_type, variable = found.groups()
        return f"'{variable or 'this'}' is {first_type} in one place and {second_type} in another"
    if "cannot be determined, operation: unknown operation" in text:
        return "compiled code cannot use := in a condition; assign on a line of its own"
    return None


def _first_line(text: str) -> str:
    """Return the first line of a message that says more than which of numba's passes failed."""
    lines = (line.strip() for line in text.splitlines())
    return next((line for line in lines if line and not line.startswith("Failed in ")), "")
