"""Choose between running as machine code and running in the interpreter."""

import contextlib
import contextvars
import os

from simcore.messages.context import holding

_interpreting = contextvars.ContextVar("interpreting", default=False)


def uncompiled() -> contextlib.AbstractContextManager[None]:
    """Within this block everything runs in the interpreter, where `print` and debuggers work."""
    return holding(_interpreting, True)


def jit_enabled() -> bool:
    """Return whether code runs compiled, as it does unless `uncompiled` or NUMBA_DISABLE_JIT is in force."""
    return not _interpreting.get() and os.environ.get("NUMBA_DISABLE_JIT", "0") in ("", "0")
