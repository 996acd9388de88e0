"""One training from its start to its file: the budget, the learning curve, and going on after a stop."""

import contextlib
import tempfile
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import filelock

from simcore.checksums import digest
from simcore.engine.table_rules import table_rules
from simcore.errors import BadInput
from simcore.execution.matchup import Matchup, derived_seed
from simcore.experiments.framework import measures
from simcore.experiments.framework.runner import Runner, on_threads
from simcore.files import check_writable, remove_file
from simcore.plugins.strategy import Strategy, Team
from simcore.plugins.trained_file import Tables, TrainedNet, read_net, write_net
from simcore.progress import ProgressListener, current_listener, reporting_to
from simcore.rules.identity import identifying_options
from simcore.stats.intervals import Estimate
from simcore.text import listed, quote
from simcore.training.self_play import GAMES_A_ROUND, SelfPlay, with_tables

CURVE_COLUMNS = ["games", "opponent", *Estimate._fields]
SAVE_SECONDS = 4.0
_POINTS = 10
# A point of the curve has a hundredth as many games an opponent as the whole training, within these bounds.
_FEWEST_A_POINT, _MOST_A_POINT = 60, 1000
_PLAYING = "playing "


@dataclass
class Checkpoint:
    """How far a training has got. `games` have been learned from."""

    games: int
    seconds: float
    curve: list[list[Any]]


@dataclass(frozen=True)
class TrainingRun:
    matchup: Matchup
    start: TrainedNet | None
    games: int | None
    seconds: float | None
    """With both budgets, the first to run out ends it."""
    opponents: list[Team]
    save: Path | None
    command: str

    @property
    def _identity(self) -> dict[str, Any]:
        rules = self.matchup.rules
        return {
            "strategy": self.matchup.first.members[0].plugin.name,
            "options": identifying_options(rules.options),
            "seed": self.matchup.seed,
            "start": self.start.digest if self.start else None,
        }

    @property
    def _draft(self) -> Path | None:
        return self.save and self.save.with_name(f"{self.save.name}.unfinished")

    def check(self) -> None:
        """Refuse a place that cannot be written, or that holds anything but this same training."""
        if self.save and self._draft:
            check_writable(self.save, "--save")
            for path in (self.save, self._draft):
                self._read(path)

    def _read(self, path: Path | None) -> TrainedNet | None:
        if not path or not path.exists():
            return None
        try:
            net = read_net(path)
        except BadInput as error:
            if path == self._draft:
                warnings.warn(f"{quote(path, 200)} is damaged. Its games are played again.", stacklevel=1)
                return None
            raise BadInput(f"{error} Remove it, or choose another --save.") from None
        differing = [key for key, value in self._identity.items() if net.about.get(key) != value]
        if differing:
            what = listed(differing).replace("options", "rules")
            raise BadInput(
                f"{quote(path, 200)} holds another training: it differs in {what}. "
                "Choose another --save, or remove it."
            )
        return net

    def _progress(self, games: int, seconds: float) -> float:
        return min(max(games / (self.games or float("inf")), seconds / (self.seconds or float("inf"))), 1.0)

    @contextlib.contextmanager
    def _alone(self) -> Iterator[None]:
        name = f"canasta-sim-{digest(str(self.save and self.save.resolve()))}.lock"
        try:
            lock = (
                filelock.FileLock(Path(tempfile.gettempdir(), name)).acquire(timeout=0) if self.save else None
            )
        except filelock.Timeout:
            raise BadInput(f"Another process is training {quote(self.save, 200)}. Let it finish.") from None
        with lock or contextlib.nullcontext():
            yield

    def run(self, runner: Runner) -> tuple[Strategy, int, list[list[Any]]]:
        """The trained strategy, its games of self-play, and the rows of the curve."""
        with self._alone():
            draft, finished = self._read(self._draft), self._read(self.save)
            earlier = draft or finished
            stand = Checkpoint(**earlier.about["stand"]) if earlier else Checkpoint(0, 0.0, [])
            if finished and not draft and self._progress(stand.games, stand.seconds) >= 1:
                tables = finished.tables
            else:
                pool = ThreadPoolExecutor(runner.jobs)
                try:
                    tables = self._teach(runner, self._course(pool, stand, draft, finished), stand)
                finally:
                    pool.shutdown(wait=False, cancel_futures=True)
        runner.games, runner.seconds = runner.games + stand.games, runner.seconds + stand.seconds
        return with_tables(self.matchup, tables).members[0], stand.games, stand.curve

    def _course(
        self,
        pool: ThreadPoolExecutor,
        stand: Checkpoint,
        draft: TrainedNet | None,
        finished: TrainedNet | None,
    ) -> SelfPlay:
        """With the round that is to be learned next in play."""
        kind, start = self.matchup.first.members[0].plugin.learner, finished or self.start
        assert kind
        seed = derived_seed(self.matchup.seed, "self-play")
        learner = kind(table_rules(self.matchup.rules.options), start.tables if start else None, seed)
        course, tables = SelfPlay(replace(self.matchup, seed=seed), learner, pool), learner.tables()
        if draft:
            for name, array in learner.state.items():
                array[...] = draft.tables[name]
            tables = {name: draft.tables[_PLAYING + name] for name in tables}
        if stand.games:
            current_listener().note(f"Going on from {stand.games:,} games.")
        course.play(self._round(stand.games), tables, self._progress(stand.games, stand.seconds))
        return course

    def _round(self, first: int) -> range:
        return range(first, min(first + GAMES_A_ROUND, self.games or first + GAMES_A_ROUND))

    def _teach(self, runner: Runner, course: SelfPlay, stand: Checkpoint) -> Tables:
        watcher, saved_at, tables = current_listener(), time.monotonic(), course.playing
        watcher.stage("Training")
        watcher.played(0, 1)
        try:
            while (progress := self._progress(stand.games, stand.seconds)) < 1:
                if progress * _POINTS >= len(stand.curve) // len(self.opponents):
                    self._measure(stand, course.learner.tables(), runner.jobs)
                began, games = time.monotonic(), self._round(stand.games).stop
                course.advance(self._round(games), progress, self._progress(games, stand.seconds))
                stand.games, stand.seconds, tables = (
                    games,
                    stand.seconds + time.monotonic() - began,
                    course.playing,
                )
                watcher.played(games, round(games / max(self._progress(games, stand.seconds), 1e-9)))
                if self._draft and time.monotonic() - saved_at > SAVE_SECONDS:
                    playing = {_PLAYING + name: table for name, table in tables.items()}
                    write_net(
                        self._draft, self._about(stand), {**course.learner.state, **playing}, compress=False
                    )
                    saved_at = time.monotonic()
        except KeyboardInterrupt:
            runner.handle_interrupt()
            return tables
        tables = course.learner.tables()
        self._measure(stand, tables, runner.jobs)
        if self.save and self._draft:
            write_net(self.save, self._about(stand), tables)
            remove_file(self._draft)
        return tables

    def _about(self, stand: Checkpoint) -> dict[str, Any]:
        return {
            **self._identity,
            "rules_name": self.matchup.rules.label,
            "command": self.command,
            "stand": vars(stand),
        }

    def _measure(self, stand: Checkpoint, tables: Tables, jobs: int) -> None:
        """Every point is on the same decks, so that the curve shows the learning and not the cards."""
        games = min(max((self.games or 10**9) // 100, _FEWEST_A_POINT), _MOST_A_POINT)
        games = min(games, max(int(5 * (self.seconds or 10**9)), _FEWEST_A_POINT))
        own = replace(
            self.matchup,
            first=with_tables(self.matchup, tables),
            seed=derived_seed(self.matchup.seed, "curve"),
        )
        with reporting_to(ProgressListener()):
            played = on_threads(jobs).play(
                [replace(own, second=team) for team in self.opponents], range(games // own.sides)
            )
        rates = {
            team.label: measures.win_rate(sums) for team, sums in zip(self.opponents, played, strict=True)
        }
        stand.curve += [[stand.games, name, *rate] for name, rate in rates.items()]
        said = listed(f"{100 * rate.value:.0f} % against {name}" for name, rate in rates.items())
        current_listener().note(f"After {stand.games:,} games it wins {said}.")
