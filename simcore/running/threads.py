"""Plays matchups in chunks on a pool of threads. The engine runs without the GIL."""

import collections
import contextvars
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from simcore.engine.batch import MAX_BATCH, play_batch
from simcore.engine.state import FAULT, GameResult
from simcore.jit import NativeError, compiled, is_compiling
from simcore.jit.blocks import as_words
from simcore.plugins.seating import DecisionError
from simcore.progress import current_watcher
from simcore.running import failure
from simcore.running.matchup import Matchup, Venue
from simcore.running.sums import Ints, Sums, add_up, game_rows

# Chunks grow to about this long: enough to hide their cost, short enough to share out evenly.
_CHUNK_SECONDS = 0.1


@dataclass
class Played:
    """The sums of each matchup, and how long the play took without start-up and compilation."""

    sums: list[Sums]
    seconds: float = 0.0
    games: list[list[Ints]] = field(default_factory=list)
    """Each matchup's rows, chunk by chunk, if they were asked for."""


@dataclass(frozen=True)
class _Chunk:
    matchup: int
    rotations: range


def play(matchups: Sequence[Matchup], rotations: range, jobs: int, keep_games: bool = False) -> Played:
    """Play these rotations of every matchup."""
    runner = _Runner(matchups, jobs if is_compiling() else 1)
    played = Played([Sums() for _ in matchups], games=[[] for _ in matchups])
    watcher, done = current_watcher(), 0
    total = len(rotations) * sum(matchup.sides for matchup in matchups)
    began = time.perf_counter()
    try:
        watcher.played(0, total)
        for chunk, sums, games in runner.results(rotations):
            played.sums[chunk.matchup] += sums
            if keep_games:
                played.games[chunk.matchup].append(games)
            done += len(games)
            watcher.played(done, total)
    finally:
        runner.stop()
    played.seconds = time.perf_counter() - began
    return played


class _Runner:
    def __init__(self, matchups: Sequence[Matchup], jobs: int) -> None:
        self.matchups, self.jobs = matchups, jobs
        self.size = 1
        self.venues: dict[int, Venue] = {}
        self.stopped = False
        self.pool = ThreadPoolExecutor(jobs)
        for matchup in matchups:
            matchup.compile()
        self.play_batch = compiled(play_batch)

    def results(self, rotations: range) -> Iterator[tuple[_Chunk, Sums, Ints]]:
        """In order, so that of several failures the one in the earliest game is the one reported."""
        if not is_compiling():  # In this thread, where a debugger has the terminal.
            yield from map(self.play_chunk, self.chunks(rotations))
            return
        waiting: collections.deque[Future[tuple[_Chunk, Sums, Ints]]] = collections.deque()
        for chunk in self.chunks(rotations):
            waiting.append(self.pool.submit(contextvars.copy_context().run, self.play_chunk, chunk))
            if len(waiting) >= 3 * self.jobs:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

    def chunks(self, rotations: range) -> Iterator[_Chunk]:
        for index, matchup in enumerate(self.matchups):
            rest = rotations
            while rest:
                later = len(rest) + len(rotations) * (len(self.matchups) - index - 1)
                size = min(self.size, MAX_BATCH // matchup.sides, max(later // (2 * self.jobs), 16))
                yield _Chunk(index, rest[:size])
                rest = rest[size:]

    def play_chunk(self, chunk: _Chunk) -> tuple[_Chunk, Sums, Ints]:
        matchup = self.matchups[chunk.matchup]
        venue = self.venues.get(threading.get_ident())
        if venue is None or venue.matchup is not matchup:
            venue = self.venues[threading.get_ident()] = Venue(matchup)
        first, count = chunk.rotations.start * matchup.sides, len(chunk.rotations) * matchup.sides
        began = time.perf_counter()
        try:
            if self.stopped or self.play_batch(venue.batch, first, count) < count:
                faulty = venue.game.ending == FAULT
                raise failure.illegal_move(venue, first + venue.batch.played) if faulty else InterruptedError
        except (NativeError, DecisionError) as error:
            raise failure.exception(venue, first + venue.batch.played, error) from None
        pace = len(chunk.rotations) / max(time.perf_counter() - began, 1e-6)
        self.size = max(1, min(int(pace * _CHUNK_SECONDS), 16 * len(chunk.rotations)))
        results = as_words(venue.batch.results).reshape(-1, GameResult.word_count)[:count]
        games = game_rows(results, matchup.sides, matchup.rules.options.target)
        return chunk, add_up(games, chunk.rotations.start, matchup.sides, matchup.rules.options.target), games

    def stop(self) -> None:
        self.stopped = True
        for venue in list(self.venues.values()):
            venue.batch.stop = True
        self.pool.shutdown(wait=False, cancel_futures=True)
