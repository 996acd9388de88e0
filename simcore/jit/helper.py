"""Compile on a second core, in a helper process that only fills the cache.

numba holds the GIL, so a thread would not help. This process goes through its list of programs from the front,
and the helper goes through the same list from the back. Nothing depends on the helper: whatever it does not
deliver, for any reason, is compiled here as usual.
"""

import contextlib
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from simcore.jit import cache

_SECONDS_BETWEEN_LOOKS = 0.02
# Python's frequent searches for garbage would slow the import of numba.
_HELPER_PROGRAM = """
import gc, pickle, sys
gc.set_threshold(100_000)
for run in pickle.loads(sys.stdin.buffer.read()):
    run()
"""


class Compilation(NamedTuple):
    """One program that a run will need."""

    key: str
    """Its key in the cache."""
    run: Callable[[], object]
    """This compiles it, unless it is in the cache."""
    is_built_in: bool = True
    """The helper is given only built-in code, so a user's file is never run twice. `run` must then pickle."""
    head_start: Callable[[], object] | None = None
    """This translates a part of it, which a helper can do while this process translates the rest."""


class _Helper(NamedTuple):
    process: subprocess.Popen[bytes]
    keys: list[str]
    """The keys of its programs, in the order in which it compiles them."""


_running: list[_Helper] = []


@contextlib.contextmanager
def helping_with(first: Compilation, compilations: Sequence[Compilation]) -> Iterator[None]:
    """Keep a helper at work until the block ends: on its share of `first`, and then on the others in this order."""
    tasks = filter(None, [first.head_start, *(compilation.run for compilation in compilations)])
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            # With -P, no file in the user's folder can stand in for a module.
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", _HELPER_PROGRAM],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
            assert process.stdin
            with process.stdin:
                pickle.dump(list(tasks), process.stdin)
            helper = _Helper(process, [compilation.key for compilation in compilations])
            _running.append(helper)
            stack.callback(_running.remove, helper)
        yield


def entry_from_helper(key: str) -> bytes | None:
    """If a helper has already begun this program, wait for its cache entry. Otherwise return None."""
    for helper in list(_running):
        if key in helper.keys and all(map(cache.PROGRAMS.read, helper.keys[: helper.keys.index(key)])):
            while helper.process.poll() is None and cache.PROGRAMS.read(key) is None:
                time.sleep(_SECONDS_BETWEEN_LOOKS)
    return cache.PROGRAMS.read(key)
