"""Compile in other processes, which only fill the cache. numba holds the GIL, so a thread would not help.

A process *claims* a program while it compiles it. Another that wants the same program does something else first, or
waits. Nothing depends on a helper: whatever it does not deliver, for any reason, is compiled here as usual.
"""

import contextlib
import functools
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from simcore.jit import cache

# Python's frequent searches for garbage would slow the import of numba.
_HELPER_PROGRAM = """
import gc, pickle, sys
gc.set_threshold(100_000)
pickle.loads(sys.stdin.buffer.read())()
"""
_SECONDS_BETWEEN_LOOKS = 0.02


class Compilation(NamedTuple):
    """One program that a run will need."""

    key: str
    """Its key in the cache."""
    run: Callable[[], object]
    """This compiles it, unless it is in the cache."""
    is_built_in: bool = True
    """A helper is given only built-in code, so a user's file is never run twice. `run` must then pickle."""


@contextlib.contextmanager
def claiming(key: str, waits: bool = True) -> Iterator[bool]:
    """Hold the claim on a key within the block. Without `waits`, give False if another process has it.

    The system frees the claim of a process that dies. A cache that cannot be written needs none.
    """
    import filelock  # A run with nothing to compile does not need it.

    with contextlib.ExitStack() as stack:
        is_ours = True
        try:
            lock = filelock.FileLock(cache.CLAIMS.path(key))
            stack.enter_context(lock.acquire(-1 if waits else 0, _SECONDS_BETWEEN_LOOKS))
        except filelock.Timeout:
            is_ours = False
        except (OSError, NotImplementedError):
            pass
        yield is_ours


def compile_unclaimed(compilations: Iterable[Compilation]) -> None:
    """Compile each of these that no other process has claimed."""
    for compilation in compilations:
        with claiming(compilation.key, waits=False) as is_free:
            pass
        if is_free:
            compilation.run()


def start_helper(work: Callable[[], object], **options: Any) -> subprocess.Popen[bytes]:
    """Start a process that does this work and prints nothing. The options are those of `subprocess.Popen`."""
    environment = os.environ | {"CANASTA_SIM_CACHE": str(cache.folder().absolute())}
    # With -P, no file in the user's folder can stand in for a module.
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", _HELPER_PROGRAM],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=environment,
        **options,
    )
    assert process.stdin
    with process.stdin:
        pickle.dump(work, process.stdin)
    return process


@contextlib.contextmanager
def helping_with(compilations: Sequence[Compilation]) -> Iterator[None]:
    """Keep a helper at work on these, in this order, until the block ends."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            process = start_helper(functools.partial(compile_unclaimed, compilations))
            stack.callback(process.wait)
            stack.callback(process.kill)
        yield
