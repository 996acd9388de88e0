"""How long a game takes at a real table. That follows from its turns and deals, at a pace that the user assumes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from simcore.execution.matchup import Matchup
from simcore.execution.sums import BUCKETS, COLUMNS
from simcore.experiments.framework.runner import Runner
from simcore.experiments.requests import VariantsRequest
from simcore.messages.progress import progress_stage
from simcore.stats.intervals import Floats

MOST_TIMED_ROTATIONS = 10_000
"""Sums give only the mean length, so the spread comes from single games: those of this many rotations at most."""
PERCENTILES = range(1, 100)


@dataclass(frozen=True)
class Pace:
    """The assumed speed of play, and the time that there is for a game."""

    seconds_per_turn: float = 20.0
    minutes_per_deal: float = 3.0
    """The time for shuffling, dealing and scoring."""
    time_limit: float | None = None
    """In minutes."""

    def minutes(self, turns: Floats, deals: Floats) -> Floats:
        """Return the time that these turns and deals take."""
        return (turns * self.seconds_per_turn + deals * self.minutes_per_deal * 60) / 60


def pace_of(request: VariantsRequest, is_needed: bool) -> Pace | None:
    """Return the pace with the usual values for those not given, or None if the user did not ask about time."""
    given = request.model_dump(
        include={"seconds_per_turn", "minutes_per_deal", "time_limit"}, exclude_none=True
    )
    return Pace(**given) if given or is_needed else None


@dataclass(frozen=True)
class TimedGames:
    """The first games of a matchup, with the minutes that each takes."""

    pace: Pace
    minutes: Floats
    """Shaped (rotations, games of a rotation)."""

    def by_bucket(self, of_each_rotation: Floats) -> Floats:
        """Add up a number for each rotation into the buckets that `Sums` has."""
        buckets = np.arange(len(self.minutes)) % BUCKETS
        return np.asarray(np.bincount(buckets, of_each_rotation, BUCKETS), float)

    @property
    def rotations(self) -> Floats:
        """The number of rotations in each bucket."""
        return self.by_bucket(np.ones(len(self.minutes)))

    @property
    def over_limit(self) -> Floats:
        """For each bucket, the sum over its rotations of the share of their games that outlast the limit."""
        return self.by_bucket((self.minutes > (self.pace.time_limit or np.inf)).mean(axis=1))


def timed_games(matchups: list[Matchup], rotations: int, pace: Pace, runner: Runner) -> list[TimedGames]:
    """Return the length of each game in the first rotations of each matchup. A saved run plays them only once."""
    rotations = min(rotations, MOST_TIMED_ROTATIONS)
    with progress_stage("Timing the games", rotations * sum(matchup.sides for matchup in matchups)):
        return [_timed(matchup, rotations, pace, runner) for matchup in matchups]


def _timed(matchup: Matchup, rotations: int, pace: Pace, runner: Runner) -> TimedGames:
    def count_turns_and_deals() -> list[list[int]]:
        unsaved = Runner(runner.executor, rows={matchup.key: []})
        unsaved.play([matchup], range(rotations))
        rows = np.concatenate(unsaved.rows[matchup.key])
        return [rows[:, COLUMNS.index(name)].tolist() for name in ("turns", "deals")]

    turns, deals = np.array(runner.cached(f"lengths {matchup.key} {rotations}", count_turns_and_deals), float)
    return TimedGames(pace, pace.minutes(turns, deals).reshape(rotations, matchup.sides))


def lengths_table(labels: list[str], timed: list[TimedGames]) -> pd.DataFrame:
    """Return, for each rule set and percentile, the minutes within which that share of the games is over."""
    rows = [
        (label, percentile, float(np.percentile(games.minutes, percentile, method="inverted_cdf")))
        for label, games in zip(labels, timed, strict=True)
        for percentile in PERCENTILES
    ]
    return pd.DataFrame(rows, columns=["rules", "percentile", "minutes"])
