"""Write a play of a position, which is as much of a turn as can be decided there."""

from typing import Any

from simcore.engine.state import DRAW, Move
from simcore.notation.moves import move_keys, move_words
from simcore.notation.position.reading import Position


def play_keys(move: Move, position: Position) -> dict[str, Any]:
    """Return a play as the keys of a move in a record. A draw has none."""
    table = position.game.table
    if move == DRAW:
        return {} if table.stock else {"pass": True}
    return {key: value for key, value in move_keys(move, table.top).items() if key != "keep_three"}


def play_in_words(move: Move, position: Position) -> str:
    """Return a play as `--try` takes it, such as `lay 999, discard 4`."""
    keys = play_keys(move, position)
    return move_words(keys) if keys else "draw"
