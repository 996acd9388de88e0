"""`run --dry-run`: what would a study play, and about how long would that take?

It plays a few games of each kind of matchup to time them, and writes nothing.
"""

from collections.abc import Hashable
from typing import Any

from simcore.execution.matchup import Matchup
from simcore.experiments.framework.plans import Plan
from simcore.experiments.framework.runner import on_threads
from simcore.experiments.framework.running import open_executor
from simcore.messages.errors import StrategyFailure
from simcore.storage.manifest import FINISHED, as_planned, read_manifest
from simcore.storage.result_store import ResultStore
from simcore.studies.entries import Entry
from simcore.studies.study import CheckedStudy

_SAMPLE_SECONDS = 0.05


def estimate(study: CheckedStudy) -> dict[str, Any]:
    """Return what `run --dry-run --json` prints."""
    with open_executor(study.request) as executor:
        threads = executor.threads
    if study.folder:
        study.folder.check()
    store = ResultStore(study.request.out, study.request.keep_games)
    study.prepare(store)
    estimator = _Estimator(store, threads)
    experiments = [estimator.estimate(entry, study.plans[entry.slug]) for entry in study.entries]
    return {
        "title": study.title,
        "threads": threads,
        "to_play": sum(experiment["to_play"] for experiment in experiments),
        "seconds": sum(experiment["seconds"] for experiment in experiments),
        "experiments": experiments,
    }


class _Estimator:
    """Estimates a study's experiments in order, so that games which several of them share count once."""

    def __init__(self, store: ResultStore, threads: int) -> None:
        self._store = store
        self._threads = threads
        self._seconds_per_game: dict[Hashable, float] = {}
        self._rotations_counted: dict[str, int] = {}

    def estimate(self, entry: Entry, plan: Plan[Any]) -> dict[str, Any]:
        """Return the row of one experiment."""
        is_finished = self._is_finished(entry, plan)
        further_games = {} if is_finished else plan.further_games
        seconds = sum(self._seconds(plan.matchups[index], games) for index, games in further_games.items())
        if further_games and plan.time_limit_seconds:
            has_game_limit = entry.request.games is not None
            seconds = min(seconds, plan.time_limit_seconds) if has_game_limit else plan.time_limit_seconds
        rows = []
        if plan.stopping_rule:
            for index, matchup in enumerate(plan.matchups):
                rotations = plan.fewer_rotations.get(index, plan.stopping_rule.rotations)
                to_play = self._games_to_play(entry, matchup, rotations, plan)
                # Its games are saved as replays, or under the real file's key and not the stand-in's.
                if is_finished and (entry.needs or plan.replays_deals):
                    to_play = 0
                rows.append({**matchup.labels, "games": rotations * matchup.sides, "to_play": to_play})
                seconds += self._seconds(matchup, to_play)
        return {
            "name": entry.name,
            "experiment": entry.request.what,
            "matchups": rows,
            "to_play": sum(row["to_play"] for row in rows) + sum(further_games.values()),
            "at_most": bool(plan.stopping_rule and plan.stopping_rule.stops_early),
            "stands_in_for": [] if is_finished else list(entry.needs),
            "seconds": seconds,
        }

    def _games_to_play(self, entry: Entry, matchup: Matchup, rotations: int, plan: Plan[Any]) -> int:
        """Return how many of a matchup's games are neither saved nor counted for an earlier experiment."""
        # A stand-in's games will not really be played, nor those that replays estimate, so nothing can share them.
        key = f"{entry.slug} {matchup.key}" if entry.needs or plan.replays_deals else matchup.key
        counted = self._rotations_counted.get(key, 0)
        self._rotations_counted[key] = max(counted, rotations)
        _, gaps = self._store.find(key, range(counted, rotations), plan.detailed)
        return sum(map(len, gaps)) * matchup.sides

    def _seconds(self, matchup: Matchup, games: int) -> float:
        if not games:
            return 0.0
        if matchup.speed_class not in self._seconds_per_game:
            self._seconds_per_game[matchup.speed_class] = _time_one_game(matchup)
        return games * self._seconds_per_game[matchup.speed_class] / self._threads

    def _is_finished(self, entry: Entry, plan: Plan[Any]) -> bool:
        saved = read_manifest(self._store.folder / entry.slug) if self._store.folder else None
        return (
            saved is not None and saved["state"] == FINISHED and as_planned(saved)["command"] == plan.command
        )


def _time_one_game(matchup: Matchup) -> float:
    """Return the seconds that a game takes on one thread, from a sample that is just long enough to time."""
    rotations = 4
    while True:
        runner = on_threads(1)
        try:
            runner.play([matchup], range(rotations))
        except StrategyFailure:  # The experiment itself will stop just as early.
            return 0.0
        if runner.seconds > _SAMPLE_SECONDS:
            return runner.seconds / runner.games
        rotations *= 4
