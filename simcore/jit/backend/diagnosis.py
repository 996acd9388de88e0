"""Boils numba's long errors down to a place and a cause."""

import difflib
import re
from collections.abc import Callable
from typing import Any

from simcore.jit.jobs import CompileError

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_NO_MATCH = re.compile(
    r"No implementation of function Function\(<[\w -]*?(\w+)'?(?: at \w+)?>\).*?>>> (.*?)\n", re.S
)
_WORDS = {"int64": "int", "float64": "float", "unicode_type": "str", "none": "None"}


def unknown_name(name: str, known: Any) -> str:
    """The end of a message about a misspelt name."""
    near = difflib.get_close_matches(name, [word for word in known if not word.startswith("_")], n=1)
    return f"; did you mean '{near[0]}'?" if near else ""


def readable(text: str) -> str:
    text = re.sub(r"Literal\[(\w+)\]\([^)]*\)", r"\1", text)
    text = re.sub(r"<iv=[^>]*>", "", text)
    text = re.sub(r"OptionalType\((.*?)\)", r"\1 or None", text)
    return re.sub(r"\b(int64|float64|unicode_type|none)\b", lambda match: _WORDS[match[0]], text)


def explain(error: Exception, function: Callable[..., Any]) -> CompileError:
    text = _COLOUR.sub("", str(error))
    file, line = function.__code__.co_filename, function.__code__.co_firstlineno
    if shown := re.search(r'File ".*?", line (\d+)', text):
        line = int(shown[1])
    if lowering := re.search(r"During: lowering .* \((\d+)\)$", text, re.M):
        line = int(lowering[1])
    place = getattr(error, "loc", None)
    if place is not None and place.filename == file and not lowering:
        line = place.line
    return CompileError(
        readable(_cause(text, function) or type(error).__name__),
        [(file, line or function.__code__.co_firstlineno)],
    )


def _cause(text: str, function: Callable[..., Any]) -> str:
    if found := re.search(r"NameError: name '(\w+)' is not defined", text):
        known = [*function.__globals__, *function.__code__.co_varnames]
        return f"the name '{found[1]}' is not defined" + unknown_name(found[1], known)
    name = re.search(
        r"Untyped global name '(\w+)'|Unknown attribute '(\w+)' of type Module\(<module 'math'", text
    )
    if name and (name[2] or getattr(function.__globals__.get(name[1]), "__module__", "") == "math"):
        return f"compiled code cannot use math.{name[1] or name[2]}; the manual lists the math functions that it can"
    if found := re.search(r"Untyped global name '(\w+)'", text):
        return (
            f"compiled code cannot use '{found[1]}'; it can use numbers, tuples, numpy arrays and functions"
        )
    if found := _NO_MATCH.search(text):
        fix = "; write a loop in place of key=" if "key=" in found[2] else ""
        return f"compiled code cannot do {found[2]}{fix}"
    if found := re.search(r"Invalid use of getiter with parameters \((.*)\)", text):
        return f"a loop cannot go over {found[1]}; it can over Cards, Ranks, a range, a tuple or an array"
    if found := re.search(r"Can't unify return type from the following types: (.*)", text):
        return f"{function.__name__} returns different types in different places: {found[1]}"
    if found := re.search(r"Cannot unify (.*?) and (.*?) for '([A-Za-z_]\w*)?", text):
        return f"'{found[3] or 'this'}' is {found[1]} in one place and {found[2]} in another"
    if "cannot be determined, operation: unknown operation" in text:
        return "compiled code cannot use := in a condition; assign on a line of its own"
    lines = (line.strip() for line in text.splitlines())
    return next((line for line in lines if line and not line.startswith("Failed in ")), "")
