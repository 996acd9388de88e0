"""Play a matchup's games once more, to get a row for every deal.

The engine keeps only running totals for a game. Here they are copied after each deal, and a deal's numbers are the
difference between one copy and the next. Ordinary runs thus pay nothing for it.
"""

import functools

import numpy as np
import pandas as pd

from simcore.engine.batch import Batch, start_numbered_game
from simcore.engine.fused_loop import play_deal
from simcore.engine.game import deal_next, settle_deal
from simcore.engine.state import GameResult, SideResult
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.execution.mode import thread_pool
from simcore.execution.sums import Ints
from simcore.jit import Block, Row, compiled, row
from simcore.jit.blocks import as_words
from simcore.messages.progress import current_listener
from simcore.rules.options import MAX_DEALS

_GAMES_PER_TASK = 200
_ONLY_FOR_GAMES = ("total", "squared_points", "worst_deficit", "won_outright")


class _Snapshots(Block):
    """One game's result as it stood after each deal."""

    after_deal: Row[GameResult] = row(MAX_DEALS)


def _play_with_snapshots(batch: Batch, snapshots: _Snapshots, number: int) -> int:
    """Play the game of this number, and return how many deals it had. This is compiled."""
    game = batch.game
    start_numbered_game(batch, number)
    is_over = False
    while not is_over:
        deal_next(game)
        play_deal(game)
        is_over = settle_deal(game)
        snapshots.after_deal[game.result.deals - 1] = game.result
    return game.result.deals


def per_deal_frame(matchup: Matchup, games: int, threads: int) -> pd.DataFrame:
    """Return the deals of a matchup's first `games` games, which must have been played before without a failure."""
    compiled(_play_with_snapshots, "the rows for deals")
    listener = current_listener()
    listener.stage("Listing the deals")
    tasks = [range(games)[start : start + _GAMES_PER_TASK] for start in range(0, games, _GAMES_PER_TASK)]
    frames = []
    pool = thread_pool(threads)
    try:
        for task, frame in zip(tasks, pool.map(functools.partial(_deals_of, matchup), tasks), strict=True):
            frames.append(frame)
            listener.played(task.stop, games)
    finally:
        pool.shutdown(cancel_futures=True)
    return pd.concat(frames, ignore_index=True)


def _deals_of(matchup: Matchup, numbers: range) -> pd.DataFrame:
    loaded = LoadedMatchup(matchup)
    snapshots = _Snapshots()
    results = as_words(snapshots.after_deal).reshape(MAX_DEALS, GameResult.word_count)
    play = compiled(_play_with_snapshots, "the rows for deals")
    by_game = [results[: play(loaded.batch, snapshots, number)].copy() for number in numbers]
    games = np.repeat(numbers, [len(deals) for deals in by_game])
    return _frame(matchup, games, np.concatenate(by_game))


def _frame(matchup: Matchup, games: Ints, running: Ints) -> pd.DataFrame:
    """Return the table of some deals. `running` has each deal's snapshot, and `games` the number of its game."""
    deals = running[:, GameResult.layout["deals"].offset]
    is_first_deal = deals == 1
    in_deal = running - np.where(is_first_deal[:, None], 0, np.roll(running, 1, axis=0))
    first_side = games % matchup.sides
    first_seat = running[:, GameResult.layout["first_seat"].offset]
    columns = {
        "game": games,
        "deal": deals,
        "rotation": games // matchup.sides,
        "first_side": first_side,
        "starting_seat": (first_seat + deals - 1) % matchup.rules.options.players,
        "turns": in_deal[:, GameResult.layout["turns"].offset],
    }
    is_first = np.arange(matchup.sides) == first_side[:, None]
    for role, is_in_role, start_score in (
        ("first", is_first, matchup.start_scores[0]),
        ("second", ~is_first, sum(matchup.start_scores[1:])),
    ):
        counts = _side_fields(in_deal, is_in_role)
        columns[f"{role}_points"] = counts["total"] - start_score * is_first_deal
        columns[f"{role}_total"] = _side_fields(running, is_in_role)["total"]
        columns |= {f"{role}_{name}": counts[name] for name in counts if name not in _ONLY_FOR_GAMES}
    return pd.DataFrame(columns, dtype=np.int32)


def _side_fields(results: Ints, is_included: Ints) -> dict[str, Ints]:
    """Return each field of `SideResult`, added up over the sides that `is_included` marks in each row."""
    side_count = is_included.shape[1]
    start = GameResult.layout["sides"].offset
    words = results[:, start : start + side_count * SideResult.word_count]
    sides = words.reshape(len(results), side_count, SideResult.word_count)
    totals = (sides * is_included[:, :, None]).sum(axis=1)
    return {name: totals[:, field.offset] for name, field in SideResult.layout.items()}
