"""How long work tells a front end where it has got to."""

import contextlib
import contextvars
from collections.abc import Iterator


class ProgressListener:
    """Hears of progress, and does nothing with it. A front end overrides what it shows."""

    def compiling(self, what: str) -> None:
        pass

    def stage(self, what: str) -> None:
        """The work that the next games belong to."""

    def played(self, games: int, of: int) -> None:
        pass

    def note(self, text: str) -> None:
        pass


_watcher: contextvars.ContextVar[ProgressListener] = contextvars.ContextVar("watcher")


def current_listener() -> ProgressListener:
    return _watcher.get(ProgressListener())


@contextlib.contextmanager
def reporting_to(watcher: ProgressListener) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


class _Part(ProgressListener):
    """Adds up several runs of games, and reports them as one."""

    def __init__(self, whole: ProgressListener, total: int) -> None:
        self.whole, self.total, self.before = whole, total, 0

    def compiling(self, what: str) -> None:
        self.whole.compiling(what)

    def played(self, games: int, of: int) -> None:
        if games:
            self.whole.played(self.before + games, self.total)
        if games == of:
            self.before += games


@contextlib.contextmanager
def progress_stage(what: str, games: int) -> Iterator[None]:
    """All the games played within count toward one total."""
    whole = current_listener()
    whole.stage(what)
    whole.played(0, games)
    with reporting_to(_Part(whole, games)):
        yield
    whole.played(games, games)
