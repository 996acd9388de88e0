"""Play a matchup's games once more, to get a row for every turn."""

import functools

import numpy as np
import pandas as pd

from simcore.cards.kinds import SYMBOLS
from simcore.execution.matchup import Matchup
from simcore.execution.sums import Sums
from simcore.experiments.framework.runner import Task, on_threads
from simcore.facts.columns import COLUMNS
from simcore.messages.errors import BadInput
from simcore.messages.progress import current_listener
from simcore.observers.turns import turn_columns

MAX_TURNS = 25_000_000
_TURNS_PER_TASK = 20_000
_FIRST_COLUMNS = ("game", "deal", "turn", "seat", "side", "strategy")
_TYPES = {name: bool if fact.is_flag else np.int32 for name, fact in COLUMNS.items()} | {"won": np.float64}


def per_turn_frame(matchup: Matchup, sums: Sums, threads: int) -> pd.DataFrame:
    """Return the turns of the games whose sums these are, which are the matchup's first."""
    games, most_turns = sums.total("games"), sums.total("turns")
    if most_turns > MAX_TURNS:
        raise BadInput(
            f"These games have {most_turns:,} turns, and a row is kept for at most {MAX_TURNS:,}. "
            "Ask for fewer with --games."
        )
    listener = current_listener()
    listener.stage("Listing the turns")
    step, work = (
        max(_TURNS_PER_TASK * games // max(most_turns, 1), 1),
        functools.partial(turn_columns, COLUMNS, True),
    )
    tasks = [Task(work, matchup, range(games)[start : start + step]) for start in range(0, games, step)]
    columns, count = {name: np.empty(most_turns, kind) for name, kind in _TYPES.items()}, 0
    for task, part in zip(tasks, on_threads(threads).results_of(tasks), strict=True):
        for name, values in part.items():
            columns[name][count : count + len(values)] = values
        count += len(part["game"])
        listener.played(task.games.stop, games)
    frame = pd.DataFrame({name: values[:count] for name, values in columns.items()}, copy=False)
    frame["discard"] = pd.Categorical.from_codes(frame["discard"], [*SYMBOLS, ""])
    frame["strategy"] = _strategies(matchup, frame)
    return frame[list(dict.fromkeys([*_FIRST_COLUMNS, *COLUMNS]))]


def _strategies(matchup: Matchup, frame: pd.DataFrame) -> pd.Categorical:
    labels = list(dict.fromkeys(member.label for member in matchup.members))
    codes = np.array(
        [[labels.index(one.label) for one in matchup.lineup(game)] for game in range(matchup.sides)]
    )
    return pd.Categorical.from_codes(codes[frame["game"] % matchup.sides, frame["seat"]], labels)
