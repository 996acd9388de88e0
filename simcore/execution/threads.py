"""Plays chunks on a pool of threads."""

import collections
import contextvars
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future

from simcore.execution.chunks import Chunk, ChunkResult, ChunkSizer, ChunkWorker
from simcore.execution.mode import thread_pool
from simcore.waiting import wait_for

_TASK_SECONDS = 0.1
_TASKS_A_THREAD = 4


class Threads:
    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._pacer = ChunkSizer(_TASK_SECONDS)

    def results(self, stretches: Sequence[Chunk]) -> Iterator[tuple[Chunk, ChunkResult]]:
        dealers: dict[int, ChunkWorker] = collections.defaultdict(ChunkWorker)

        def play(task: list[Chunk]) -> list[tuple[Chunk, ChunkResult]]:
            done = [(chunk, dealers[threading.get_ident()].play(chunk)) for chunk in task]
            for chunk, outcome in done:
                self._pacer.note(chunk, outcome)
            return done

        tasks = self._pacer.tasks(stretches, self.threads)
        pool = thread_pool(self.threads)
        waiting: collections.deque[Future[list[tuple[Chunk, ChunkResult]]]] = collections.deque()
        try:
            for task in tasks:
                waiting.append(pool.submit(contextvars.copy_context().run, play, task))
                if waiting[0].done() or len(waiting) >= _TASKS_A_THREAD * self.threads:
                    yield from wait_for(waiting.popleft())
            while waiting:
                yield from wait_for(waiting.popleft())
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for dealer in list(dealers.values()):
                dealer.stop()
