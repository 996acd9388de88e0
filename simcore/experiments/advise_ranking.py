"""The play behind `advise`: list the candidate plays of a position, play them out, and rank them in a table."""

import json
import math
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import pandas as pd

from simcore.analysis import candidates
from simcore.analysis.rollout_pool import COLUMNS, RolloutPool
from simcore.analysis.rollouts import DRAW
from simcore.analysis.successive_halving import TOTAL_ROLLOUTS_FACTOR, SuccessiveHalving
from simcore.analysis.win_chance import win_chance
from simcore.engine.state import Move
from simcore.engine.view import view_of
from simcore.execution.matchup import Matchup, derived_seed
from simcore.execution.mode import default_size
from simcore.notation.moves import move_keys, move_words
from simcore.notation.position.reading import Position

ESTIMATES = ("win_rate", "points", "behind")
"""Each of these is three columns of the table: the name itself, and the name with `_low` and with `_high`."""
# By default about this many turns are played in all, so that advice takes as long early in a deal as late.
_DEFAULT_TURNS = 1_500_000
_FEWEST_ROLLOUTS = 1000
_MOST_ROLLOUTS = 20_000
_PILOT_ROLLOUTS = 64
_PILOT_PLAYS = 4


def ranked_plays(
    position: Position, matchup: Matchup, tried: list[Move], rollouts: int | None, pool: Executor
) -> tuple[pd.DataFrame, int]:
    """Return a row for each play, best first, and the number of games behind the fitted chance of winning.

    The matchup's strategy plays every seat. The plays in `tried` are the user's own.
    """
    table = RolloutPool(position, matchup.first.members[0], matchup.seed, pool)
    view = view_of(table.deal(0))
    strategys_turn = table.strategy_move()
    if position.drawn:
        moves = candidates.after_draw(view, strategys_turn)
    else:
        moves = candidates.before_draw(view, table.strategy_move, not position.hidden_pile)
    strategys = _as_candidate(strategys_turn, position)
    played = [_as_candidate(position.played, position)] if position.played else []
    marked = {"is_strategys": [strategys], "is_played": played, "is_tried": tried}

    model = win_chance(replace(matchup, seed=derived_seed(0, "win chance")), pool)
    halving = SuccessiveHalving(table, model, moves, [strategys, *played, *tried])
    if rollouts is None:
        rollouts = _default_rollouts(table, [strategys, *moves[:_PILOT_PLAYS]])
    ranked = halving.run(rollouts, lambda leaders: candidates.recombine(view, leaders))

    rows = []
    for candidate in ranked:
        measured = halving.measure(candidate, ranked[0])
        row: dict[str, Any] = {"play": play_in_words(candidate.move, position)}
        for name in ESTIMATES:
            row[name], row[f"{name}_low"], row[f"{name}_high"] = measured.pop(name)
        row |= measured
        for mark, marked_moves in marked.items():
            row[mark] = candidates.play_key(candidate.move) in map(candidates.play_key, marked_moves)
        row["keys"] = json.dumps(_keys(candidate.move, position))
        rows.append(row)
    return pd.DataFrame(rows), model.games


def play_in_words(move: Move, position: Position) -> str:
    """Return a play as `--try` takes it, such as `lay 999, discard 4`."""
    keys = _keys(move, position)
    return move_words(keys) if keys else "draw"


def _default_rollouts(table: RolloutPool, moves: list[Move]) -> int:
    """Return the rollouts that make about _DEFAULT_TURNS in all, judged from a short pilot of these moves."""
    pilot = table.play([(move, range(default_size("pilot rollouts", _PILOT_ROLLOUTS))) for move in moves])
    turns_a_rollout = max(rows[:, COLUMNS.index("turns")].mean() for rows in pilot) + 2
    whole_hundreds = math.ceil(_DEFAULT_TURNS / TOTAL_ROLLOUTS_FACTOR / turns_a_rollout / 100) * 100
    return default_size("rollouts", min(max(whole_hundreds, _FEWEST_ROLLOUTS), _MOST_ROLLOUTS))


def _as_candidate(move: Move, position: Position) -> Move:
    """Return as much of a whole turn as can be decided in this position."""
    if position.drawn:
        return move
    if not move.take:  # The rest of the turn depends on the card that is drawn.
        return DRAW
    if position.hidden_pile:  # The rest depends on the unknown cards in the pile.
        return Move(move.take, DRAW.meld, DRAW.discard, keep_three=move.keep_three)
    return move


def _keys(move: Move, position: Position) -> dict[str, Any]:
    """Return a play as the keys of a move in a record. A draw has none."""
    table = position.game.table
    if move == DRAW:
        return {} if table.stock else {"pass": True}
    return {key: value for key, value in move_keys(move, table.top).items() if key != "keep_three"}
