"""Have a runner replay the deals of some references, and keep the sums. `by_deals` decides what to replay."""

import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from simcore.equity.curve import FEATURES, FittedCurve
from simcore.equity.gains import ONE
from simcore.equity.replays import MOST_TEAMS, NO_GAME, Replayed, fit_curve, replay
from simcore.execution.loaded_matchup import compiling
from simcore.execution.matchup import Matchup, derived_seed, rotations_for
from simcore.execution.sums import BUCKETS, Sums
from simcore.experiments.framework.estimated_sums import EstimatedSums
from simcore.experiments.framework.runner import Runner, Task
from simcore.system.checksums import digest

GAMES_FOR_A_CURVE = 1000
_TURNS_A_TASK = 1_000_000
# A strategy with a net takes about this many times as long for a turn.
_COST_OF_A_NET = 8
# A saved sum counts in these parts of a game. Any share of a drawn game is a whole number of them.
_PARTS = 1200


def curves_for(
    references: Sequence[Matchup], runner: Runner, games: int = GAMES_FOR_A_CURVE
) -> list[FittedCurve]:
    """Return the curve of each matchup, from decks of its own."""
    pilots = [replace(one, seed=derived_seed(one.seed, "curve")) for one in references]
    tasks = [Task(fit_curve, one, range(rotations_for(games, one.rules) * one.sides)) for one in pilots]
    key = digest(["curves", games, [one.key for one in pilots]])
    with compiling(pilots, uses_engine=False):
        return [FittedCurve(*curve) for curve in runner.cached(key, lambda: list(runner.results_of(tasks)))]


class _Version:
    """A version's team, and its sums so far. Those of `Replayed` explain them."""

    def __init__(self, matchup: Matchup) -> None:
        self.team = matchup.first.fixed_for(matchup.rules)
        self.gains, self.slopes, self.motion = np.zeros(BUCKETS), np.zeros(FEATURES), np.zeros(2)
        self.changed_deals, self.first_changed_game = 0, NO_GAME


class Replays:
    """The replays of one reference so far."""

    def __init__(self, reference: Matchup, versions: Sequence[Matchup], curve: FittedCurve) -> None:
        self.reference, self.curve = reference, curve
        self.versions = {one.key: _Version(one) for one in versions if one.key != reference.key}
        """A caller may remove those that it no longer wants replayed."""
        self.rotations = self._deals = self._capped = 0
        self._wins, self._motion = np.zeros(BUCKETS), np.zeros(2)

    def sums(self, longer: Sums | None = None) -> dict[str, EstimatedSums]:
        """Return the sums of the reference and of each version, by key. `longer` is more games of the reference."""
        rotations = np.bincount(np.arange(self.rotations) % BUCKETS, minlength=BUCKETS)
        own = EstimatedSums.of_reference(self._wins / _PARTS, rotations, self.reference.sides, self._capped)
        own = own.at_rate_of(longer) if longer else own
        found = {self.reference.key: own}
        for key, version in self.versions.items():
            more_swing, more_advance = version.motion / np.maximum(abs(self._motion), 1)
            # Larger scores reach a target in fewer deals, and the luck falls with the root of their number.
            more_luck = more_swing + (0 if self.reference.rules.options.deals else more_advance / 2)
            found[key] = replace(
                own.with_gains(version.gains / _PARTS, more_luck),
                changed_share=version.changed_deals / self._deals,
                first_changed_game=version.first_changed_game if version.changed_deals else None,
            )
        return found

    def _tasks(self, rotations: range) -> list[list[Task]]:
        """Return the tasks that replay these rotations, in a list for each group of versions that one replay tries."""
        reference, sides = self.reference, self.reference.sides
        teams = [version.team for version in self.versions.values()]
        has_net = any(one.plugin.nets for one in reference.members)
        turns = self.curve.turns_a_game * sides * (_COST_OF_A_NET if has_net else 1)
        tasks = []
        for first in range(0, max(len(teams), 1), MOST_TEAMS):
            group = teams[first : first + MOST_TEAMS]
            work = functools.partial(replay, group, self.curve)
            size = math.ceil(_TURNS_A_TASK / turns / math.sqrt(len(group) + 1))
            parts = (rotations[start : start + size] for start in range(0, len(rotations), size))
            tasks.append(
                [Task(work, reference, range(part.start * sides, part.stop * sides)) for part in parts]
            )
        return tasks

    def _as_plain_data(self, by_group: Sequence[Replayed], rotations: range) -> list[Any]:
        """Return what is saved of some rotations.

        A wrong curve flatters or slights a version, as far as its gains depend on the curve. The residuals of these
        games measure how wrong it is, so the gains are corrected for that.
        """
        found, games = by_group[0], (self.rotations or len(rotations)) * self.reference.sides
        rows = itertools.chain(
            *(
                zip(
                    one.gains, one.slopes, one.motions, one.changed_deals, one.first_changed_game, strict=True
                )
                for one in by_group
            )
        )
        change_of_weights = np.array(self.curve.inverse_information) @ found.residuals
        versions = []
        for version, (gains, slopes, *counts) in zip(self.versions.values(), rows, strict=True):
            correction = (version.slopes if self.rotations else slopes) / ONE / games @ change_of_weights
            versions.append([_in_parts(gains + correction), *(one.tolist() for one in (slopes, *counts))])
        return [_in_parts(found.wins), found.motion.tolist(), found.deals, found.capped, versions]

    def _add(self, data: list[Any], rotations: range) -> None:
        wins, motion, deals, capped, versions = data
        self._wins, self._motion = self._wins + wins, self._motion + motion
        self.rotations, self._deals, self._capped = rotations.stop, self._deals + deals, self._capped + capped
        for version, (gains, slopes, motion, changed_deals, first) in zip(
            self.versions.values(), versions, strict=True
        ):
            version.gains += gains
            version.slopes += slopes
            version.motion += motion
            version.changed_deals += changed_deals
            version.first_changed_game = min(version.first_changed_game, first)


def _in_parts(sums: Any) -> Any:
    return np.rint(sums * _PARTS / ONE).astype(np.int64).tolist()


def play_rotations(work: Sequence[tuple[Replays, range]], runner: Runner) -> None:
    """Add these rotations to each of the replays, from the saved run if it has them."""

    def play_all() -> list[list[Any]]:
        tasks = [replays._tasks(rotations) for replays, rotations in work]
        results = runner.results_of(task for groups in tasks for group in groups for task in group)

        def total(group: list[Task]) -> Replayed:
            first: Replayed = next(results)
            return sum(itertools.islice(results, len(group) - 1), first)

        return [
            replays._as_plain_data(list(map(total, groups)), rotations)
            for (replays, rotations), groups in zip(work, tasks, strict=True)
        ]

    key = digest(
        [[one.reference.key, one.curve, list(one.versions), part.start, part.stop] for one, part in work]
    )
    games = sum(len(part) * one.reference.sides * (1 + len(one.versions)) for one, part in work)
    for (replays, rotations), data in zip(work, runner.cached_play(key, games, play_all), strict=True):
        replays._add(data, rotations)
