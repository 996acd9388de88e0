"""Guard standard output and standard error against a closed pipe or a full disk."""

import io
import os
import sys
from typing import Any

from simcore.messages.errors import EnvironmentFailure


class _GuardedStream(io.TextIOWrapper):
    """A text stream that discards what is written once its device has failed.

    If the stream is `essential`, the first failure is raised as an error that the user can read.
    """

    def __init__(self, stream: Any, essential: bool) -> None:
        # A program that was started without a console has None for its streams.
        stream = stream or open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
        super().__init__(stream.buffer, stream.encoding, errors="backslashreplace")
        self._original = stream  # If it were garbage-collected, it would close the shared buffer.
        self._essential = essential

    def write(self, text: str) -> int:
        if text == "":  # click probes a stream with an empty write, and would swallow the failure.
            return 0
        try:
            super().write(text)
            super().flush()
        except OSError as error:
            # Send all later output to the null device, so that the failure is met only once.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            if self._essential:
                raise EnvironmentFailure(
                    f"The answer cannot be printed: {error.strerror}. "
                    "Any files that were asked for are written."
                ) from None
        return len(text)


def guard_standard_streams() -> None:
    """Make a failure of standard output a plain error, and let a run outlive a failure of standard error."""
    sys.stdout = _GuardedStream(sys.stdout, essential=True)
    sys.stderr = _GuardedStream(sys.stderr, essential=False)
