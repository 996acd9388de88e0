"""Play a matchup's games once more, to get a row for every deal.

The engine keeps only running totals for a game. Here they are copied after each deal, and a deal's numbers are the
difference between one copy and the next. Ordinary runs thus pay nothing for it.
"""

from typing import Any

import numpy as np
import pandas as pd

from simcore.engine.state import SideResult
from simcore.execution.deal_notes import MOST_DEALS, DealNotes
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.execution.sums import Ints
from simcore.execution.watching import walker_for, watch_in_parts
from simcore.experiments.framework.runner import Task, on_threads
from simcore.jit.blocks import as_records
from simcore.messages.progress import current_listener
from simcore.rules.options import MAX_PLAYERS

_GAMES_PER_TASK = 200
_ONLY_FOR_GAMES = ("total", "squared_points", "worst_deficit", "won_outright")


def per_deal_frame(matchup: Matchup, games: int, threads: int) -> pd.DataFrame:
    """Return the deals of a matchup's first `games` games, which must have been played before without a failure."""
    # This compiles it, before the progress bar starts.
    walker_for(DealNotes).in_width(matchup.rules.options.hand_and_foot).address()
    listener = current_listener()
    listener.stage("Listing the deals")
    starts = range(0, games, _GAMES_PER_TASK)
    tasks = [Task(_deals_of, matchup, range(games)[start : start + _GAMES_PER_TASK]) for start in starts]
    frames = []
    for task, frame in zip(tasks, on_threads(threads).results_of(tasks), strict=True):
        frames.append(frame)
        listener.played(task.games.stop, games)
    return pd.concat(frames, ignore_index=True)


def _deals_of(matchup: Matchup, games: range) -> pd.DataFrame:
    notes, parts = DealNotes(wanted=MOST_DEALS), []
    for _ in watch_in_parts(LoadedMatchup(matchup), notes, games):
        parts.append(as_records(notes.deals, notes.count))
        notes.count = 0
    return _frame(matchup, np.concatenate(parts))


def _frame(matchup: Matchup, deals: Any) -> pd.DataFrame:
    """Return the table of some whole games' deals, given as records of `DealNote`."""
    games, result = deals["game"], deals["result"]
    first_side = games % matchup.sides

    def in_deal(so_far: Ints) -> Ints:
        return so_far - np.where(result["deals"] == 1, 0, np.roll(so_far, 1))

    columns = {
        "game": games,
        "deal": result["deals"],
        "rotation": games // matchup.sides,
        "first_side": first_side,
        "starting_seat": (result["first_seat"] + result["deals"] - 1) % matchup.rules.options.players,
        "turns": in_deal(result["turns"]),
    }
    is_first = np.arange(MAX_PLAYERS) == first_side[:, None]
    for role, is_in_role in (("first", is_first), ("second", ~is_first)):
        columns[f"{role}_points"] = ((deals["after"] - deals["before"]) * is_in_role).sum(axis=1)
        columns[f"{role}_total"] = (deals["after"] * is_in_role).sum(axis=1)
        for name in SideResult.layout:
            if name not in _ONLY_FOR_GAMES:
                columns[f"{role}_{name}"] = in_deal((result["sides"][name] * is_in_role).sum(axis=1))
    return pd.DataFrame(columns, dtype=np.int32)
