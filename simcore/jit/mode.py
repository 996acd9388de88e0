"""Choose between running as machine code and running in the interpreter."""

import contextlib
import contextvars
import os
from collections.abc import Iterator

_interpreting = contextvars.ContextVar("interpreting", default=False)


@contextlib.contextmanager
def uncompiled() -> Iterator[None]:
    """Within this block everything runs in the interpreter, where `print` and debuggers work."""
    token = _interpreting.set(True)
    try:
        yield
    finally:
        _interpreting.reset(token)


def jit_enabled() -> bool:
    """Return whether code runs compiled, as it does unless `uncompiled` or NUMBA_DISABLE_JIT is in force."""
    return not _interpreting.get() and os.environ.get("NUMBA_DISABLE_JIT", "0") in ("", "0")
