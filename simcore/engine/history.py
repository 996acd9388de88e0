"""Keep and read a seat's `History`, a ring of its latest turns in which the newest replaces the oldest."""

from simcore.engine.state import REMEMBERED_TURNS, History, PastTurn
from simcore.jit import inline


@inline
def remember(history: History, turn: PastTurn) -> None:
    """Add a turn that has just ended."""
    history.turns[history.count % REMEMBERED_TURNS] = turn
    history.count += 1


@inline
def turns_in(history: History) -> int:
    """Return the number of turns that the history still holds."""
    return min(history.count, REMEMBERED_TURNS)


@inline
def recall(history: History, turns_ago: int) -> PastTurn:
    """Return one of those turns, counting back from 1 for the latest."""
    return history.turns[(history.count - turns_ago) % REMEMBERED_TURNS]
