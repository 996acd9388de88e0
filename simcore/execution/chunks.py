"""Cuts stretches of games into chunks by the clock, and plays one. The engine runs without the GIL."""

import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from simcore.engine.batch import MAX_BATCH, Batch, play_batch
from simcore.engine.state import FAULT
from simcore.execution import failures
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.execution.specialisation import specialised_engine
from simcore.execution.sums import Ints, Sums
from simcore.execution.tally import Results, Tally, add_up, rows_of, start_tally, sums_of
from simcore.jit import compiled
from simcore.jit.blocks import as_words

# A chunk is at most this many times the largest that was timed, since a short timing is a poor guide.
_GROWTH = 16


@dataclass(frozen=True)
class Chunk:
    matchup: Matchup
    rotations: range
    since: int
    """The first rotation of the stretch that this is part of."""
    detailed: bool
    keeps_rows: bool
    worth_specialising: bool


@dataclass(frozen=True)
class ChunkResult:
    sums: Sums
    rows: Ints | None
    seconds: float


class Executor(Protocol):
    """Threads, or a cluster."""

    @property
    def threads(self) -> int: ...

    def results(self, stretches: Sequence[Chunk]) -> Iterator[tuple[Chunk, ChunkResult]]:
        """Chunk by chunk and in order, so that of several failures the earliest is the one reported."""


class ChunkSizer:
    """Makes tasks that take about so many seconds: enough to hide their cost, few enough to share out evenly."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._sizes: dict[Hashable, int] = {}

    def note(self, chunk: Chunk, outcome: ChunkResult) -> None:
        rotations, kind = len(chunk.rotations), chunk.matchup.kind
        fitting = int(rotations * self.seconds / max(outcome.seconds, 1e-6))
        self._sizes[kind] = max(1, min(fitting, max(_GROWTH * rotations, self._sizes.get(kind, 1))))

    def tasks(self, stretches: Sequence[Chunk], threads: int) -> Iterator[list[Chunk]]:
        """Short stretches share a task, and the last tasks shrink so that all threads end together."""
        left = sum(len(stretch.rotations) for stretch in stretches)
        task: list[Chunk] = []
        room = 1.0
        for stretch in stretches:
            rest = stretch.rotations
            while rest:
                size = self._sizes.get(stretch.matchup.kind, 1)
                size = min(size, max(left // (2 * threads), size // 16, 1))
                part = rest[: max(int(room * size), 1)]
                task.append(replace(stretch, rotations=part))
                rest, left, room = rest[len(part) :], left - len(part), room - len(part) / size
                if rest or room <= 0:
                    yield task
                    task, room = [], 1.0
        if task:
            yield task


class ChunkWorker:
    """Plays chunks on one thread. Any other may `stop` it."""

    def __init__(self) -> None:
        self._venue: LoadedMatchup | None = None
        self._play_batch: Callable[[Batch, int, int], int] = play_batch
        self._tally, self._stopped = Tally(), False

    def play(self, chunk: Chunk) -> ChunkResult:
        matchup = chunk.matchup
        if self._venue is None or self._venue.matchup is not matchup:
            self._venue = LoadedMatchup(matchup)
            self._play_batch = specialised_engine(self._venue, chunk.worth_specialising) or compiled(
                play_batch
            )
        kept, step, count_up = [], MAX_BATCH // matchup.sides, compiled(add_up)
        results, began = Results.over(as_words(self._venue.batch.results)), time.perf_counter()
        start_tally(self._tally, matchup.sides, matchup.rules.options.target)
        for first in chunk.rotations[::step]:
            count = min(step, chunk.rotations.stop - first)
            self._play_games(self._venue, first * matchup.sides, count * matchup.sides)
            count_up(self._tally, results, first, count)
            if chunk.keeps_rows:
                kept.append(rows_of(self._tally, count * matchup.sides))
        sums = sums_of(self._tally) if chunk.detailed else sums_of(self._tally).brief()
        return ChunkResult(sums, np.concatenate(kept) if kept else None, time.perf_counter() - began)

    def _play_games(self, venue: LoadedMatchup, first: int, count: int) -> None:
        def game_number() -> int:
            return first + venue.batch.played

        if self._stopped:
            raise InterruptedError
        played = failures.play_supervised(
            venue, lambda: self._play_batch(venue.batch, first, count), game_number
        )
        if played < count:
            raise (
                failures.illegal_move(venue, game_number())
                if venue.game.ending == FAULT
                else InterruptedError
            )

    def stop(self) -> None:
        self._stopped = True
        if self._venue:
            self._venue.batch.stop = True
