"""Chunks of a matchup's games: how work is split into them, and how one is played.

A chunk is a range of rotations of one matchup. A *task* is a list of chunks that one thread plays in one go.
The compiled engine runs without Python's global interpreter lock, so threads really do play side by side.
"""

import functools
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from simcore.engine.batch import MAX_BATCH, Batch, play_batch
from simcore.execution import failures
from simcore.execution.loaded_matchup import LoadedMatchup, general_engine
from simcore.execution.matchup import Matchup
from simcore.execution.specialisation import specialised_engine
from simcore.execution.sums import Ints, Sums
from simcore.execution.tally import Tally, add_batch, rows_of, start_tally, sums_of

# A chunk is at most this many times the largest that was timed, since a short timing is a poor guide.
_MOST_GROWTH = 16
# The last tasks of a run shrink to no less than the usual size divided by this.
_MOST_SHRINKAGE = 16


@dataclass(frozen=True)
class Chunk:
    """Some rotations of one matchup that are to be played, and what is wanted from them."""

    matchup: Matchup
    rotations: range
    request_start: int
    """The first rotation of the request that this chunk is part of. The result store joins chunks by it."""
    detailed: bool
    """Whether the full sums are wanted, rather than `Sums.brief`."""
    keeps_rows: bool
    """Whether a row of numbers is wanted for each game."""
    worth_specialising: bool
    """Whether the run is long enough to repay compiling an engine for this matchup alone."""


@dataclass(frozen=True)
class ChunkResult:
    """What playing a chunk gave, and how long it took."""

    sums: Sums
    rows: Ints | None
    """One row a game, if the chunk asked for them."""
    seconds: float


class Executor(Protocol):
    """Something that plays chunks: a pool of threads, or a cluster."""

    @property
    def threads(self) -> int:
        """The number of chunks that it can play at once."""

    def results(self, requests: Sequence[Chunk]) -> Iterator[tuple[Chunk, ChunkResult]]:
        """Split the requested chunks into smaller ones, play those, and yield each with its result.

        They come in order, so that of several failures the earliest is the one reported.
        """


class ChunkSizer:
    """Splits work into tasks of about `seconds` each, learning the speed of play as results come in.

    A task should be long enough to hide the cost of handing it out, and short enough to share work evenly.
    """

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._rotations_per_task: dict[Hashable, int] = {}

    def record(self, chunk: Chunk, result: ChunkResult) -> None:
        """Adjust the size of later tasks to the time that this chunk took."""
        kind = chunk.matchup.speed_class
        played = len(chunk.rotations)
        ideal = int(played * self.seconds / max(result.seconds, 1e-6))
        limit = max(_MOST_GROWTH * played, self._rotations_per_task.get(kind, 1))
        self._rotations_per_task[kind] = max(1, min(ideal, limit))

    def tasks(self, requests: Sequence[Chunk], threads: int) -> Iterator[list[Chunk]]:
        """Yield tasks that cover the requests in order. Short requests share a task.

        A task is sized only when it is asked for, so it profits from every timing recorded until then.
        """
        rotations_left = sum(len(request.rotations) for request in requests)
        task: list[Chunk] = []
        room = 1.0  # The fraction of the task that is still free.
        for request in requests:
            rest = request.rotations
            while rest:
                task_size = self._task_size(request.matchup, rotations_left, threads)
                part = rest[: max(int(room * task_size), 1)]
                task.append(replace(request, rotations=part))
                rest = rest[len(part) :]
                rotations_left -= len(part)
                room -= len(part) / task_size
                if rest or room <= 0:
                    yield task
                    task, room = [], 1.0
        if task:
            yield task

    def _task_size(self, matchup: Matchup, rotations_left: int, threads: int) -> int:
        """Return the rotations that fill a task. The last tasks shrink, so that all threads end together."""
        if matchup.plays_in_lockstep:  # A batch takes as many calls of Python, however few games it has.
            return MAX_BATCH // matchup.sides
        usual = self._rotations_per_task.get(matchup.speed_class, 1)
        half_a_share = rotations_left // (2 * threads)
        return min(usual, max(half_a_share, usual // _MOST_SHRINKAGE, 1))


class ChunkWorker:
    """Plays chunks on one thread. Any other thread may `stop` it."""

    def __init__(self) -> None:
        self._loaded: LoadedMatchup | None = None
        self._play_batch: Callable[[Batch, int, int], int] = play_batch
        self._tally = Tally()
        self._stopped = False

    def play(self, chunk: Chunk) -> ChunkResult:
        """Play a chunk, one batch of games at a time, and return its result.

        It raises `StrategyFailure` if a strategy fails, and `InterruptedError` if the worker is stopped.
        """
        loaded = self._load(chunk)
        sides = chunk.matchup.sides
        rotations_per_batch = MAX_BATCH // sides
        rows = []

        began = time.perf_counter()
        start_tally(self._tally, sides, chunk.matchup.rules.options.target)
        for first_rotation in chunk.rotations[::rotations_per_batch]:
            rotations = min(rotations_per_batch, chunk.rotations.stop - first_rotation)
            self._play_games(loaded, first_rotation * sides, rotations * sides)
            add_batch(self._tally, loaded.batch, first_rotation, rotations)
            if chunk.keeps_rows:
                rows.append(rows_of(self._tally, rotations * sides))
        sums = sums_of(self._tally)
        return ChunkResult(
            sums=sums if chunk.detailed else sums.brief(),
            rows=np.concatenate(rows) if rows else None,
            seconds=time.perf_counter() - began,
        )

    def stop(self) -> None:
        """Make `play` give up after the game in progress."""
        self._stopped = True
        if self._loaded:
            self._loaded.batch.stop = True

    def _load(self, chunk: Chunk) -> LoadedMatchup:
        """Return the chunk's matchup ready to play, and choose its engine. The next chunk may reuse both."""
        if self._loaded is None or self._loaded.matchup is not chunk.matchup:
            self._loaded = LoadedMatchup(chunk.matchup)
            if chunk.matchup.plays_in_lockstep:
                from simcore.execution.lockstep import engine_in_lockstep  # Few runs need it.

                self._play_batch = engine_in_lockstep(chunk.matchup)
            else:
                specialised = specialised_engine(self._loaded, chunk.worth_specialising)
                self._play_batch = specialised or general_engine(chunk.matchup.rules.options)
        return self._loaded

    def _play_games(self, loaded: LoadedMatchup, first_game: int, games: int) -> None:
        """Play one batch, leaving its results in `loaded.batch`."""
        play = functools.partial(self._play_batch, loaded.batch, first_game, games)
        if self._stopped or failures.play_supervised(loaded, play) < games:
            raise InterruptedError
