"""The executor that plays chunks on a pool of threads on this machine."""

import collections
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future

from simcore.execution.chunks import Chunk, ChunkResult, ChunkSizer, ChunkWorker
from simcore.execution.mode import thread_pool
from simcore.system.waiting import wait_for

_TASK_SECONDS = 0.1
# This many tasks are kept submitted for each thread: enough that none waits, and few enough that later tasks
# are sized by fresh timings.
_TASKS_PER_THREAD = 4


class Threads:
    """An `Executor` that plays on this many threads."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._sizer = ChunkSizer(_TASK_SECONDS)

    def results(self, requests: Sequence[Chunk]) -> Iterator[tuple[Chunk, ChunkResult]]:
        """Yield each chunk that is played with its result, in order. Closing the iterator stops all play."""
        workers_by_thread: dict[int, ChunkWorker] = collections.defaultdict(ChunkWorker)

        def play(task: list[Chunk]) -> list[tuple[Chunk, ChunkResult]]:
            worker = workers_by_thread[threading.get_ident()]
            played = [(chunk, worker.play(chunk)) for chunk in task]
            for chunk, result in played:
                self._sizer.record(chunk, result)
            return played

        # Plain Python holds the interpreter's lock, for which more threads would only compete.
        threads = 1 if any(request.matchup.calls_plain_python for request in requests) else self.threads
        pool = thread_pool(threads)
        pending: collections.deque[Future[list[tuple[Chunk, ChunkResult]]]] = collections.deque()
        try:
            for task in self._sizer.tasks(requests, threads):
                pending.append(pool.submit(play, task))
                if pending[0].done() or len(pending) >= _TASKS_PER_THREAD * threads:
                    yield from wait_for(pending.popleft())
            while pending:
                yield from wait_for(pending.popleft())
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for worker in list(workers_by_thread.values()):
                worker.stop()
