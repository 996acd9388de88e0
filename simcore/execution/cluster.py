"""The executor that plays chunks on a dask.distributed cluster.

Every worker must run the same Python and the same canasta-sim as this machine, or its games could differ. So
workers are checked on connecting, and each task's reply says again what played it. Workers may join and die
during a run. `serialisation` packs the tasks, and plays them at the other end.
"""

import collections
import contextlib
import functools
import importlib.util
import logging
import sys
import threading
import time
import uuid
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from typing import Any, NamedTuple

from simcore.execution.chunks import Chunk, ChunkResult, ChunkSizer, ChunkWorker
from simcore.execution.matchup import Matchup
from simcore.execution.mode import refuse_cluster_if_interpreted
from simcore.messages.errors import BadInput, EnvironmentFailure, StrategyFailure, how_to_install
from simcore.messages.text import listed, printable, quote

TASK_SECONDS = 1.0
# The user is warned of a task that takes this long. A worker's first task also waits for the compiler.
PATIENCE_SECONDS = 180
_TASKS_PER_THREAD = 3
_CONNECT_SECONDS = 5
_RECOUNT_SECONDS = 1.0  # How often the scheduler is asked which workers it has.
_POLL_SECONDS = 0.005  # How often a task is asked whether it is done.
# A task that loses its worker this often is more likely the cause than a victim.
_MAX_ATTEMPTS = 5

# A worker's address, the versions that it has, and the result of its task if it played one.
_Reply = tuple[str, Mapping[str, str], Any]


class _Task(NamedTuple):
    """Work for a worker, with the matchup and the number of its first game, by which a warning names it."""

    work: Callable[[], Any]
    matchup: Matchup
    first_game: int


def _play_chunks(chunks: list[Chunk]) -> list[ChunkResult]:
    worker = ChunkWorker()
    return [worker.play(chunk) for chunk in chunks]


def _task_of(chunks: list[Chunk]) -> _Task:
    travelling = [replace(chunk, matchup=chunk.matchup.self_contained()) for chunk in chunks]
    first = chunks[0]
    first_game = first.rotations.start * first.matchup.sides
    return _Task(functools.partial(_play_chunks, travelling), first.matchup, first_game)


def _worker_function() -> Callable[..., _Reply]:
    """Return the function that a worker runs. Given no task, that only reports the worker's versions.

    A nested function is pickled by value, not by name, so it can reply even where canasta-sim is missing.
    """

    def on_worker(wanted: Mapping[str, str], task: bytes = b"", payloads: Any = None) -> tuple[str, Any, Any]:
        import importlib

        address = importlib.import_module("distributed").get_worker().address if task else ""
        try:
            serialisation = importlib.import_module("simcore.execution.serialisation")
        except ImportError:
            return address, {}, None
        versions = serialisation.engine_versions()
        if not task or versions != wanted:
            return address, versions, None
        return address, versions, serialisation.play_packed(task, payloads)

    return on_worker


@contextlib.contextmanager
def connected(cluster: Any) -> Iterator["Cluster"]:
    """Yield an executor for a cluster, given its scheduler's address or a `Client`, which is left open."""
    if not importlib.util.find_spec("distributed"):
        raise BadInput(f"--cluster needs Dask. {how_to_install('cluster')}")
    refuse_cluster_if_interpreted()
    import distributed

    if isinstance(cluster, distributed.Client):
        yield Cluster(cluster)
        return
    # Dask logs tracebacks for troubles that we report ourselves.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        if not isinstance(cluster, str) or not cluster.strip():
            raise ValueError
        with warnings.catch_warnings(action="ignore"):
            client = distributed.Client(cluster.strip(), timeout=_CONNECT_SECONDS, set_as_default=False)
    except Exception as error:  # Dask raises many kinds for an address that leads nowhere.
        raise _cannot_connect(cluster, error) from None
    with client:
        yield Cluster(client)


def _cannot_connect(address: Any, error: Exception) -> BadInput:
    """Return the error for a connection that failed, naming the cause that Dask gave."""
    cause = quote(error.__cause__ or error, 300)
    if str(address).strip().lower().startswith(("tls:", "wss:")) and not isinstance(error, OSError):
        return BadInput(
            f"{quote(address, 200)} needs TLS certificates, and Dask has none that it can use: {cause}. Set "
            "distributed.comm.tls in Dask's configuration; or, from Python, give a Client that has them."
        )
    return BadInput(
        f"No Dask scheduler answers at {quote(address, 200)}. Start one with `dask scheduler`, and give "
        f"the address that it prints, like tcp://HOST:8786. Dask says: {cause}."
    )


@contextlib.contextmanager
def _explaining_lost_scheduler() -> Iterator[None]:
    """Turn the errors by which Dask shows that its scheduler is gone into one plain message."""
    from distributed.client import ClosedClientError

    try:
        yield
    except (OSError, CancelledError, ClosedClientError):
        raise EnvironmentFailure(
            "The Dask scheduler no longer answers. Start it again, or leave out --cluster."
        ) from None


class Cluster:
    """An `Executor` that plays on the workers of a Dask `Client`."""

    def __init__(self, client: Any) -> None:
        # This needs cloudpickle, which is installed only with Dask.
        from simcore.execution.serialisation import Packer, engine_versions

        self.threads = 1
        self._client = client
        self._versions = engine_versions()
        self._packer = Packer()
        self._sizer = ChunkSizer(TASK_SECONDS)
        self._on_worker = _worker_function()
        self._sent_payloads: dict[str, Any] = {}  # A Dask future for each payload's name.
        self._sending = threading.Lock()
        self._checked_workers: set[str] = set()
        self._counted_at = 0.0
        self._has_no_worker = False
        with _explaining_lost_scheduler():
            self._check_pythons()
            for address, reply in client.run(self._on_worker, self._versions, on_error="return").items():
                # A worker that raised has just died, or else its first task will show what is wrong.
                if not isinstance(reply, BaseException):
                    _, versions, _ = reply
                    self._check_versions(address, versions)
            self._recount_workers()

    def results(self, requests: Sequence[Chunk]) -> Iterator[tuple[Chunk, ChunkResult]]:
        """Yield each chunk that is played with its result, in order."""
        pending: collections.deque[tuple[list[Chunk], _Task, Any]] = collections.deque()
        chunk_lists = self._sizer.tasks(requests, self.threads)
        while True:
            with _explaining_lost_scheduler():
                while len(pending) < _TASKS_PER_THREAD * self.threads and (chunks := next(chunk_lists, None)):
                    task = _task_of(chunks)
                    pending.append((chunks, task, self._submit(task)))
                if not pending:
                    return
                chunks, task, future = pending.popleft()
                played = list(zip(chunks, self._collect(task, future), strict=True))
            for chunk, result in played:
                self._sizer.record(chunk, result)
            yield from played

    def call(self, work: Callable[[], Any], matchup: Matchup, first_game: int) -> Any:
        """Return the result of `work`, called on a worker. It plays the matchup from this game on.

        Several threads may call this at once.
        """
        task = _Task(work, matchup, first_game)
        with _explaining_lost_scheduler():
            return self._collect(task, self._submit(task))

    def forget_nets(self) -> None:
        """Let the workers drop the nets that they were sent. A training sends a new one in every round."""
        with self._sending:
            self._packer.forget_nets()
            for name in self._sent_payloads.keys() - self._packer.payloads.keys():
                del self._sent_payloads[name]

    def _check_pythons(self) -> None:
        """Refuse a worker on another Python. It would crash on the bytecode of any function sent to it."""
        ours = f"{sys.version_info.major}.{sys.version_info.minor}"
        workers = self._client.get_versions()["workers"]
        for address, versions in workers.items():
            major_and_minor = str(versions["host"]["python"]).split(".")[:2]
            theirs = ".".join(major_and_minor)
            if theirs != ours:
                raise EnvironmentFailure(
                    f"The worker {quote(address)} is refused: it runs Python {printable(theirs)}, and this "
                    f"machine runs {ours}. Install the same Python there, or stop that worker."
                )
        self._checked_workers = set(workers)

    def _check_versions(self, address: str, theirs: Mapping[str, str]) -> None:
        """Refuse a worker whose `engine_versions` are not ours. They are empty if it has no canasta-sim."""
        if theirs == self._versions:
            return
        differences = [
            f"{name} {theirs.get(name)} (ours is {ours})"
            for name, ours in self._versions.items()
            if theirs.get(name) != ours
        ]
        found = listed(differences) if theirs else "no canasta-sim that can play on a cluster"
        raise EnvironmentFailure(
            f"The worker {quote(address)} is refused, because its engine differs: it has {found}. "
            "Install the same canasta-sim and Python there, or stop that worker."
        )

    def _recount_workers(self) -> None:
        """Bring `threads` up to date and check any new worker, unless that was done a moment ago."""
        if time.monotonic() - self._counted_at <= _RECOUNT_SECONDS:
            return
        if self._client.status != "running":
            raise ConnectionError
        threads_by_worker = self._client.nthreads(callback_timeout=3 * _CONNECT_SECONDS)
        if threads_by_worker.keys() - self._checked_workers:
            self._check_pythons()
        threads = sum(threads_by_worker.values())
        if not threads and not self._has_no_worker:
            warnings.warn("The cluster has no worker. Waiting for one to join.", stacklevel=1)
        self._has_no_worker = not threads
        self.threads = max(threads, 1)
        self._counted_at = time.monotonic()

    def _submit(self, task: _Task) -> Any:
        """Send a task, with any payload that it needs and the cluster lacks, and return its Dask future."""
        with self._sending:
            packed, needed = self._packer.pack(task.work)
            for name in needed - self._sent_payloads.keys():
                # A payload is sent as a task's result, which Dask can make again if its holder dies.
                payload = self._packer.payloads[name]
                self._sent_payloads[name] = self._client.submit(bytes, payload, key=f"payload-{name}")
            payloads = {name: self._sent_payloads[name] for name in needed}
        key = f"games-{uuid.uuid4().hex}"
        return self._client.submit(self._on_worker, self._versions, packed, payloads, key=key)

    def _collect(self, task: _Task, future: Any) -> Any:
        """Wait for a task, and return its result."""
        address, versions, result = self._reply(task, future)
        self._check_versions(address, versions)
        if result is None:
            # A strategy failed. Playing the same games here raises the error, with the lines of its source.
            task.work()
            raise StrategyFailure(
                f"A strategy failed on the worker {quote(address)}, but not on this machine."
            )
        return result

    def _reply(self, task: _Task, future: Any) -> _Reply:
        """Return a worker's reply to a task, submitting the task again if its worker dies."""
        from distributed import KilledWorker

        attempts = 1
        while True:
            self._wait_until_done(task, future)
            try:
                reply: _Reply = future.result()
                return reply
            except KilledWorker:
                if attempts == _MAX_ATTEMPTS:
                    raise EnvironmentFailure(
                        "Workers keep dying on the same games. Check that they run the same Python as this "
                        "machine, and see their logs."
                    ) from None
                attempts += 1
                with self._sending:
                    self._sent_payloads.clear()
                future = self._submit(task)
            except (OSError, CancelledError):
                raise  # The scheduler is gone, which the caller explains.
            except Exception as error:
                raise EnvironmentFailure(
                    f"A worker could not play: {quote(repr(error), 300)}. It needs the same canasta-sim and "
                    "Python as this machine, and any library that a strategy imports."
                ) from None

    def _wait_until_done(self, task: _Task, future: Any) -> None:
        """Wait for a task, and warn once if it takes too long.

        This polls, because a timeout on `future.result` would also cancel a slow transfer of the result.
        """
        began = time.monotonic()
        has_warned = False
        self._recount_workers()
        while not future.done():
            time.sleep(_POLL_SECONDS)
            self._recount_workers()
            if self._has_no_worker:
                began = time.monotonic()
            elif time.monotonic() - began > PATIENCE_SECONDS and not has_warned:
                has_warned = True
                _warn_of_slow_task(task)


def _warn_of_slow_task(task: _Task) -> None:
    matchup = task.matchup
    warnings.warn(
        f"A worker has spent {PATIENCE_SECONDS} seconds on a few games of "
        f"{quote(matchup.first.label)} against {quote(matchup.second.label)}, from game "
        f"{task.first_game}. A strategy may be in an endless loop; the "
        "worker's log names it. Press Ctrl-C to stop.",
        stacklevel=1,
    )
