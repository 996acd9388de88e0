"""The executor that plays chunks on a dask.distributed cluster.

Every worker must run the same Python and the same canasta-sim as this machine, or its games could differ. So
workers are checked on connecting, and each task's reply says again what played it. Workers may join and die
during a run. `serialisation` packs the tasks, and plays them at the other end.
"""

import collections
import contextlib
import importlib.util
import logging
import sys
import time
import uuid
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from typing import Any

from simcore.errors import BadInput, EnvironmentFailure, StrategyFailure
from simcore.execution.chunks import Chunk, ChunkResult, ChunkSizer, ChunkWorker
from simcore.execution.mode import refuse_cluster_if_interpreted
from simcore.text import listed, printable, quote

TASK_SECONDS = 1.0
# The user is warned of a task that takes this long. A worker's first task also waits for the compiler.
PATIENCE_SECONDS = 180
_TASKS_PER_THREAD = 3
_CONNECT_SECONDS = 5
_RECOUNT_SECONDS = 1.0  # How often the scheduler is asked which workers it has.
_POLL_SECONDS = 0.005  # How often a task is asked whether it is done.
# A task that loses its worker this often is more likely the cause than a victim.
_MAX_ATTEMPTS = 5

# A worker's address, the versions that it has, and the results of its task if it played one.
_Reply = tuple[str, Mapping[str, str], list[ChunkResult] | None]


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
        raise BadInput("--cluster needs Dask. Install it with: pip install 'canasta-sim[cluster]'")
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
        pending: collections.deque[tuple[list[Chunk], Any]] = collections.deque()
        tasks = self._sizer.tasks(requests, self.threads)
        while True:
            with _explaining_lost_scheduler():
                while len(pending) < _TASKS_PER_THREAD * self.threads and (task := next(tasks, None)):
                    pending.append((task, self._submit(task)))
                if not pending:
                    return
                played = self._collect(*pending.popleft())
            yield from played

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

    def _submit(self, task: list[Chunk]) -> Any:
        """Send a task, with any payload that it needs and the cluster lacks, and return its Dask future."""
        packed, needed = self._packer.pack(task)
        for name in needed - self._sent_payloads.keys():
            # A payload is sent as a task's result, which Dask can make again if its holder dies.
            payload = self._packer.payloads[name]
            self._sent_payloads[name] = self._client.submit(bytes, payload, key=f"payload-{name}")
        payloads = {name: self._sent_payloads[name] for name in needed}
        key = f"games-{uuid.uuid4().hex}"
        return self._client.submit(self._on_worker, self._versions, packed, payloads, key=key)

    def _collect(self, task: list[Chunk], future: Any) -> list[tuple[Chunk, ChunkResult]]:
        """Wait for a task, and return each of its chunks with its result."""
        address, versions, results = self._reply(task, future)
        self._check_versions(address, versions)
        if results is None:
            # A strategy failed. Playing the same games here raises the error, with the lines of its source.
            for chunk in task:
                ChunkWorker().play(chunk)
            raise StrategyFailure(
                f"A strategy failed on the worker {quote(address)}, but not on this machine."
            )
        played = list(zip(task, results, strict=True))
        for chunk, result in played:
            self._sizer.record(chunk, result)
        return played

    def _reply(self, task: list[Chunk], future: Any) -> _Reply:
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
                self._sent_payloads.clear()
                future = self._submit(task)
            except (OSError, CancelledError):
                raise  # The scheduler is gone, which the caller explains.
            except Exception as error:
                raise EnvironmentFailure(
                    f"A worker could not play: {quote(repr(error), 300)}. It needs the same canasta-sim and "
                    "Python as this machine, and any library that a strategy imports."
                ) from None

    def _wait_until_done(self, task: list[Chunk], future: Any) -> None:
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
                _warn_of_slow_chunk(task[0])


def _warn_of_slow_chunk(chunk: Chunk) -> None:
    matchup = chunk.matchup
    warnings.warn(
        f"A worker has spent {PATIENCE_SECONDS} seconds on a few games of "
        f"{quote(matchup.first.label)} against {quote(matchup.second.label)}, from game "
        f"{chunk.rotations.start * matchup.sides}. A strategy may be in an endless loop; the "
        "worker's log names it. Press Ctrl-C to stop.",
        stacklevel=1,
    )
