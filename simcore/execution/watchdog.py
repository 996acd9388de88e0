"""Run code in which strategies play, and warn the user when one of them seems never to answer.

A plug-in with an endless loop would otherwise hang the run in silence. One background thread looks at every
game in play once a second, and warns when a game has stayed in the same turn for too long.
"""

import threading
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from simcore.engine.state import Game
from simcore.execution.mode import run_interruptibly
from simcore.jit.compiler import wait_for_compiler

T = TypeVar("T")
PATIENCE_SECONDS = 6


@dataclass(eq=False)
class _Play:
    """A call to `supervise` that is in progress, and what the watchdog last saw of its game."""

    game: Game
    describe_turn: Callable[[], str]
    last_turn: tuple[int, int] | None = None
    seconds_in_turn: int = 0

    def look(self) -> None:
        """Count one more second in the same turn, or start again from 0 if the game has moved on."""
        game_key = self.game.table.seats[0].random_key  # This differs from one game to the next.
        turn = (game_key, self.game.result.turns)
        self.seconds_in_turn = self.seconds_in_turn + 1 if turn == self.last_turn else 0
        self.last_turn = turn

    @property
    def is_stuck(self) -> bool:
        return self.seconds_in_turn >= PATIENCE_SECONDS


_lock = threading.Lock()
_plays: set[_Play] = set()
_watchdog: threading.Thread | None = None


def supervise(work: Callable[[], T], game: Game, describe_turn: Callable[[], str]) -> T:
    """Return the result of `work`, which plays turns of `game`. Ctrl-C can interrupt it.

    If the game stands still, the user is warned with `describe_turn()`, which names the strategy in turn.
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
        wait_for_compiler()  # A game also stands still while its code is compiled.
        with _lock:
            plays = list(_plays)
            if not plays:
                _watchdog = None
                return
        has_warned = any(play.is_stuck for play in plays)
        for play in plays:
            play.look()
        stuck = [play for play in plays if play.is_stuck]
        if stuck and not has_warned:
            warnings.warn(
                f"One decision has taken over {PATIENCE_SECONDS} seconds, so it may be in an endless loop. "
                f"Press Ctrl-C to stop. {stuck[0].describe_turn()}",
                stacklevel=1,
            )
