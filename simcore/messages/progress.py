"""Let long work report its progress without knowing who shows it.

A front end installs a `ProgressListener` with `reporting_to`. Code at any depth then reports to
`current_listener()`, which ignores the reports if no listener is installed.
"""

import contextlib
import contextvars
from collections.abc import Iterator

from simcore.messages.context import holding


class ProgressListener:
    """Receives reports of progress and ignores them. A front end overrides the methods for what it shows."""

    def compiling(self, what: str, seconds: float) -> None:
        """Report that `what` is about to be compiled, which will take roughly this long."""

    def stage(self, what: str, unit: str = "games") -> None:
        """Report that a new stage of the work begins. `unit` is what the next calls of `played` count."""

    def played(self, games: int, total: int) -> None:
        """Report that `games` games have been played so far, out of `total`."""

    def note(self, text: str) -> None:
        """Report a remark for the user."""


_listener: contextvars.ContextVar[ProgressListener] = contextvars.ContextVar("progress_listener")


def current_listener() -> ProgressListener:
    return _listener.get(ProgressListener())


def reporting_to(listener: ProgressListener) -> contextlib.AbstractContextManager[None]:
    """Make `listener` the current listener within the block."""
    return holding(_listener, listener)


class _SummingListener(ProgressListener):
    """Adds up several runs of games, and reports them to an outer listener as one run of `total` games."""

    def __init__(self, outer: ProgressListener, total: int) -> None:
        self.outer = outer
        self.total = total
        self.games_in_finished_runs = 0

    def compiling(self, what: str, seconds: float) -> None:
        self.outer.compiling(what, seconds)

    def played(self, games: int, total: int) -> None:
        if games:
            self.outer.played(min(self.games_in_finished_runs + games, self.total), self.total)
        if games == total:
            self.games_in_finished_runs += games


@contextlib.contextmanager
def progress_stage(what: str, games: int) -> Iterator[None]:
    """Report all the games played within the block as one stage, named `what`, of this many games."""
    outer = current_listener()
    outer.stage(what)
    outer.played(0, games)
    with reporting_to(_SummingListener(outer, games)):
        yield
    outer.played(games, games)
