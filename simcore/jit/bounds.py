"""Decide which functions are compiled with bounds checks.

A strategy's code is checked: a bad index or a division by zero raises an exception, as it would in Python. The
code of the engine and of `expert` is trusted, and for speed it is compiled without those checks. Setting
CANASTA_SIM_CHECK_BOUNDS=1 turns the checks of indices on for trusted code too.
"""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

_SIMCORE_FOLDER = Path(__file__).resolve().parents[1]
_STRATEGIES_FOLDER = _SIMCORE_FOLDER.with_name("strategies")
_TRUSTED_FOLDERS = (_SIMCORE_FOLDER, _STRATEGIES_FOLDER / "expert")


@functools.cache
def checks_all_bounds() -> bool:
    """Return whether trusted code is checked too. The switch is read once, so keys and code always agree."""
    return os.environ.get("CANASTA_SIM_CHECK_BOUNDS", "0") not in ("", "0")


def is_trusted(function: Callable[..., Any]) -> bool:
    """Return whether a function is trusted: its file lies in one of those folders, and it is not a closure.

    The name of its module is no evidence, since any module can have any name. Closures are left out because
    they are made at run time, around a strategy's functions and data.
    """
    file = function.__code__.co_filename
    return not function.__closure__ and any(_lies_in(folder, file) for folder in _TRUSTED_FOLDERS)


def is_built_in(function: Callable[..., Any]) -> bool:
    """Return whether a function comes with canasta-sim, as part of the engine or of a built-in strategy."""
    return is_built_in_file(function.__code__.co_filename)


@functools.cache
def is_built_in_file(file: str) -> bool:
    """Return whether a source file is part of the engine or of a built-in strategy."""
    return _lies_in(_SIMCORE_FOLDER, file) or _lies_in(_STRATEGIES_FOLDER, file)


@functools.cache
def _lies_in(folder: Path, file: str) -> bool:
    # A name such as "<string>" is no file, and must not count as one in the current folder.
    return os.path.isfile(file) and Path(file).resolve().is_relative_to(folder)
