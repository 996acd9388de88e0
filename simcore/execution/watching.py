"""Have an observer watch some of a matchup's games, and report a strategy that fails in them."""

import functools
from collections.abc import Iterator

from simcore.engine.batch import Batch
from simcore.engine.state import Phase
from simcore.engine.walker import Observer, walk
from simcore.execution import failures
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.jit import Program


def walker_for(kind: type[Observer]) -> Program:
    """Return the walker as it is compiled for one class of observer."""
    return Program(walk, kind.label, (Batch, kind, int, int))


def watch_in_parts(
    loaded: LoadedMatchup, observer: Observer, games: range, guest: str = ""
) -> Iterator[None]:
    """Play these games. Yield whenever the observer is full, so that the caller can empty it, and at the end.

    `guest` names any strategy that the observer lets play on its copies, which then takes the blame for an exception.
    """
    loaded.game.number, loaded.game.phase = games.start - games.step, Phase.GAME_OVER
    walk_on = functools.partial(walker_for(type(observer)), loaded.batch, observer, games.stop, games.step)
    has_paused = True
    while has_paused:
        try:
            has_paused = bool(failures.play_supervised(loaded, walk_on, guest))
        except KeyboardInterrupt:
            loaded.batch.stop = True  # The machine code would otherwise play on in the background.
            raise
        yield


def watch(loaded: LoadedMatchup, observer: Observer, games: range, guest: str = "") -> None:
    """Play these games to their end, or until the observer is full."""
    next(watch_in_parts(loaded, observer, games, guest))


def one_game_a_rotation(rotations: range, sides: int) -> range:
    """Return the numbers of the games for self-play, in which a rotation's other games would only repeat its decks."""
    return range(rotations.start * sides, rotations.stop * sides, sides)
