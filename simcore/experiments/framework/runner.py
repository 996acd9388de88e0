"""Get the sums of a range of games: from the result store where it has them, and otherwise by playing."""

import collections
import contextlib
import functools
import itertools
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from simcore.execution.chunks import Chunk, Executor
from simcore.execution.cluster import Cluster
from simcore.execution.loaded_matchup import LoadedMatchup, compile_all
from simcore.execution.matchup import Matchup
from simcore.execution.mode import thread_pool
from simcore.execution.specialisation import SPECIALISE_FROM_GAMES, specialised_engine
from simcore.execution.sums import Ints, Sums
from simcore.execution.threads import Threads
from simcore.messages.progress import current_listener
from simcore.storage.result_store import ResultStore
from simcore.system.waiting import wait_for
from simcore.upgrades.runs import known_zero_columns

STAGES = tuple(250 * 2**doublings for doublings in range(33))
"""Saved segments end at these counts of rotations, so that a run of another length can use most of them."""
_ROTATIONS_AFTER_INTERRUPT = 100
_TASKS_PER_THREAD = 3


class Task(NamedTuple):
    """Work that needs more than a matchup's sums. It is called as `work(matchup, games)`, and should be short."""

    work: Callable[[Matchup, range], Any]
    matchup: Matchup
    games: range


class _Part(NamedTuple):
    """The sums of some of a matchup's games, and the time that they took to play."""

    matchup: Matchup
    sums: Sums
    seconds: float


@dataclass
class Runner:
    """Supplies one experiment with the sums of its games, and counts those games."""

    executor: Executor
    store: ResultStore | None = None
    jobs: int = 1
    """The number of threads for work that stays on this machine."""
    wants_partial: bool = False
    """Whether Ctrl-C should end the experiment with the games so far."""
    interrupted: bool = False
    games: int = 0
    seconds: float = 0.0
    saved_games: int = 0
    """How many of `games` the store already had."""
    rows: dict[str, list[Ints]] = field(default_factory=dict)
    """A matchup whose key is put here has a row for each of its games kept in memory."""

    @property
    def timing(self) -> dict[str, float]:
        """The `timing` of a result."""
        return {"play_seconds": self.seconds, "games_per_second": self.games / max(self.seconds, 1e-9)}

    @property
    def needs_whole_games(self) -> bool:
        """Whether each game is to have its row, or the store holds games that an earlier release began to count."""
        return self.store is not None and (self.store.keeps_games or self.store.counts_whole_games)

    def play(self, matchups: Sequence[Matchup], rotations: range, detailed: bool = True) -> list[Sums]:
        """Return the sums of these rotations of each matchup. Unless `detailed`, they serve only for win rates."""
        sums: dict[str, Sums] = collections.defaultdict(Sums)
        self.play_into(sums, matchups, rotations, detailed)
        return [sums[matchup.key] for matchup in matchups]

    def play_into(
        self,
        sums: dict[str, Sums],
        matchups: Sequence[Matchup],
        rotations: range,
        detailed: bool,
        later_rotations: int = 0,
    ) -> None:
        """Add these rotations of each matchup to `sums`, by key. The sums are sound whenever this is interrupted.

        `later_rotations` is how many more are likely to be asked for, which may make a specialised engine worthwhile.
        """
        compile_all(matchups)
        # Matchups with the same key are played once, but each counts toward the progress.
        copies = collections.Counter(matchup.key for matchup in matchups)
        distinct = list({matchup.key: matchup for matchup in matchups}.values())
        total = len(rotations) * sum(matchup.sides for matchup in matchups)
        done = 0
        listener = current_listener()
        listener.played(done, total)
        with contextlib.closing(self._parts(distinct, rotations, detailed, later_rotations)) as parts:
            for part in parts:
                sums[part.matchup.key] += part.sums if detailed else part.sums.brief()
                games = part.sums.total("games")
                self.games += games
                self.seconds += part.seconds
                done += games * copies[part.matchup.key]
                listener.played(done, total)

    def _parts(
        self, matchups: Sequence[Matchup], rotations: range, detailed: bool, later_rotations: int
    ) -> Generator[_Part, None, None]:
        """Yield the games that are saved, and then play and yield the rest."""
        to_play: list[Chunk] = []
        for matchup in matchups:
            gaps = [rotations]
            # Rows that are wanted in memory can come only from playing.
            if self.store and matchup.key not in self.rows:
                saved, gaps = self.store.find(matchup.key, rotations, detailed)
                for segment in saved:
                    self.saved_games += len(segment.rotations) * matchup.sides
                    sums = segment.sums
                    missing = sums.missing - known_zero_columns(matchup.rules.options)
                    yield _Part(matchup, replace(sums, missing=missing), segment.seconds)
            if self.store:
                # An experiment of several matchups asks for them stage by stage, so only a lone one needs the cuts.
                stages = STAGES if len(matchups) == 1 else ()
                boundaries = {*stages, *self.store.boundaries(matchup.key)}
                gaps = [piece for gap in gaps for piece in _cut(gap, boundaries)]
            to_play += self._chunks(matchup, gaps, detailed, later_rotations)
        yield from self._play_chunks(to_play)

    def _chunks(
        self, matchup: Matchup, gaps: list[range], detailed: bool, later_rotations: int
    ) -> list[Chunk]:
        """Return the work of playing these ranges of a matchup's rotations."""
        keeps_rows = matchup.key in self.rows
        if self.store:
            keeps_rows = keeps_rows or self.store.keeps_games
            detailed = detailed or matchup.key in self.store.wanted_in_detail
        games = (sum(map(len, gaps)) + later_rotations) * matchup.sides
        worth_specialising = bool(gaps) and games >= SPECIALISE_FROM_GAMES * self.executor.threads
        if worth_specialising and isinstance(self.executor, Threads):
            # Compile now, so that the wait is announced and is not counted as play.
            specialised_engine(LoadedMatchup(matchup), True)
        return [Chunk(matchup, gap, gap.start, detailed, keeps_rows, worth_specialising) for gap in gaps]

    def _play_chunks(self, chunks: list[Chunk]) -> Generator[_Part, None, None]:
        last_arrival = time.perf_counter()
        with contextlib.closing(self.executor.results(chunks)) as results:  # type: ignore[type-var]
            for chunk, result in results:
                now = time.perf_counter()
                seconds = now - last_arrival
                last_arrival = now
                if self.store:
                    self.store.add(chunk, result, seconds)
                if chunk.matchup.key in self.rows and result.rows is not None:
                    self.rows[chunk.matchup.key].append(result.rows)
                yield _Part(chunk.matchup, result.sums, seconds)

    def results_of(self, tasks: Iterable[Task]) -> Iterator[Any]:
        """Yield what each task returns, in order. They run on the cluster if there is one, and else on threads."""
        executor = self.executor

        def run(work: Callable[..., Any], matchup: Matchup, games: range) -> Any:
            if isinstance(executor, Cluster):
                return executor.call(
                    functools.partial(work, matchup.self_contained(), games), matchup, games.start
                )
            return work(matchup, games)

        width = _TASKS_PER_THREAD * executor.threads
        pool = thread_pool(width if isinstance(executor, Cluster) else executor.threads)
        pending: collections.deque[Future[Any]] = collections.deque()
        try:
            for task in tasks:
                pending.append(pool.submit(run, *task))
                if len(pending) > width:
                    yield wait_for(pending.popleft())
            while pending:
                yield wait_for(pending.popleft())
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def cached(self, key: str, compute: Callable[[], Any]) -> Any:
        """Return plain data that takes play to compute, from the store if it was computed before."""
        return self.store.cached(key, compute) if self.store else compute()

    def cached_play(self, key: str, games: int, play: Callable[[], Any]) -> Any:
        """Do as `cached` does, and count this many games toward the run."""
        began, was_saved = time.perf_counter(), self.has_cached(key)
        found = self.cached(key, play)
        self.games += games
        self.saved_games += games * was_saved
        self.seconds += time.perf_counter() - began
        return found

    def has_cached(self, key: str) -> bool:
        """Return whether `cached` would have nothing to compute for this key."""
        return self.store is not None and self.store.has_cached(key)

    def artifact_path(self, name: str) -> Path | None:
        """Return a place in the saved run for a file of the experiment's own, or None if the run is not saved."""
        return self.store.artifact_path(name) if self.store else None

    def affordable(self, rotations: int) -> int:
        """Return how many of these rotations to play. After Ctrl-C, a few are enough to round off the result."""
        return min(rotations, _ROTATIONS_AFTER_INTERRUPT) if self.interrupted else rotations

    def handle_interrupt(self) -> None:
        """Go on after Ctrl-C only to round off a partial result. Raise the interrupt again if none is wanted.

        The few games that are still needed are played on this machine, and are not saved.
        """
        if not self.wants_partial or self.interrupted:
            raise KeyboardInterrupt
        if self.store:
            self.store.flush()
        self.interrupted = True
        self.store = None
        self.executor = Threads(self.jobs)


def on_threads(jobs: int) -> Runner:
    """Return a runner that plays on this machine and saves nothing."""
    return Runner(Threads(jobs), jobs=jobs)


def _cut(rotations: range, boundaries: Iterable[int]) -> list[range]:
    inner = sorted(boundary for boundary in boundaries if rotations.start < boundary < rotations.stop)
    return [
        range(start, stop) for start, stop in itertools.pairwise([rotations.start, *inner, rotations.stop])
    ]
