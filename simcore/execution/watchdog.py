"""Run code in which strategies play, and warn the user when one of them seems never to answer."""

import threading
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from simcore.engine.state import Game
from simcore.execution.mode import run_interruptibly

T = TypeVar("T")
PATIENCE_SECONDS = 6


@dataclass(eq=False)
class _Play:
    """A call that is in progress."""

    game: Game
    describe_turn: Callable[[], str]
    last_seen: tuple[int, int] | None = None
    seconds_still: int = 0


_lock = threading.Lock()
_plays: set[_Play] = set()
_watchdog: threading.Thread | None = None


def supervise(work: Callable[[], T], game: Game, describe_turn: Callable[[], str]) -> T:
    """Return the result of `work`, which plays turns of `game`. Ctrl-C can interrupt it.

    If the game stands still, the user is warned with `describe_turn()`, which names the strategy and the game.
    """
    global _watchdog
    play = _Play(game, describe_turn)
    with _lock:
        _plays.add(play)
        if _watchdog is None:
            _watchdog = threading.Thread(target=_watch, daemon=True)
            _watchdog.start()
    try:
        return run_interruptibly(work)
    finally:
        with _lock:
            _plays.remove(play)


def _watch() -> None:
    """Look at every game once a second, until none is in play."""
    global _watchdog
    while True:
        time.sleep(1)
        with _lock:
            plays = list(_plays)
            if not plays:
                _watchdog = None
                return
        was_warned = any(play.seconds_still >= PATIENCE_SECONDS for play in plays)
        for play in plays:
            # The random key tells one game from the next.
            seen = (play.game.table.seats[0].random_key, play.game.result.turns)
            play.seconds_still = play.seconds_still + 1 if seen == play.last_seen else 0
            play.last_seen = seen
        stuck = [play for play in plays if play.seconds_still >= PATIENCE_SECONDS]
        if stuck and not was_warned:
            warnings.warn(
                f"One decision has taken over {PATIENCE_SECONDS} seconds, so it may be in an endless loop. "
                f"Press Ctrl-C to stop. {stuck[0].describe_turn()}",
                stacklevel=1,
            )
