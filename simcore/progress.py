"""How long work tells a front end where it has got to."""

import contextlib
import contextvars
from collections.abc import Iterator


class Watcher:
    """Hears of progress, and does nothing with it. A front end overrides what it shows."""

    def compiling(self, what: str) -> None:
        pass

    def stage(self, what: str) -> None:
        """The work that the next games belong to."""

    def played(self, games: int, of: int) -> None:
        pass


_watcher: contextvars.ContextVar[Watcher] = contextvars.ContextVar("watcher")


def current_watcher() -> Watcher:
    return _watcher.get(Watcher())


@contextlib.contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
