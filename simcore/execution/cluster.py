"""Plays chunks on a dask.distributed cluster."""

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
_TASKS_A_THREAD = 3
_CONNECT_SECONDS = 5
_LOOK_SECONDS = 1.0
# A task that loses its worker this often is more likely the cause than a victim.
_ATTEMPTS = 5
_POLL_SECONDS = 0.005
# A task takes about TASK_SECONDS, but a worker's first also waits for the compiler.
PATIENCE_SECONDS = 180


def _remote() -> Callable[..., Any]:
    """What a worker runs. Being local, it travels by value, and so can answer where the package is missing."""

    def on_worker(wanted: Mapping[str, str], task: bytes = b"", parcels: Any = None) -> tuple[str, Any, Any]:
        import importlib

        address = importlib.import_module("distributed").get_worker().address if task else ""
        try:
            module = importlib.import_module("simcore.execution.serialisation")
        except ImportError:
            return address, {}, None
        found = module.engine()
        return address, found, module.play_packed(task, parcels) if task and found == wanted else None

    return on_worker


@contextlib.contextmanager
def connected(cluster: Any) -> Iterator["Cluster"]:
    """`cluster` is a scheduler's address, or a `Client`, which is left open."""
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


class Cluster:
    def __init__(self, client: Any) -> None:
        from simcore.execution.serialisation import Packer, engine

        self._client, self._engine, self._packer = client, engine(), Packer()
        self._pacer, self._on_worker = ChunkSizer(TASK_SECONDS), _remote()
        self._sent: dict[str, Any] = {}
        self._looked_at, self._is_waiting, self.threads = 0.0, False, 1
        self._checked_workers: set[str] = set()
        with self._contact():
            self._check_pythons()
            for address, answer in client.run(self._on_worker, self._engine, on_error="return").items():
                if not isinstance(
                    answer, BaseException
                ):  # Else it has just died, or its first task will tell.
                    self._admit(address, answer[1])
            self._look()

    def _check_pythons(self) -> None:
        """Refuse a worker on another Python. It would crash on the bytecode of any function that we sent it."""
        ours = ".".join(map(str, sys.version_info[:2]))
        workers = self._client.get_versions()["workers"]
        for address, versions in workers.items():
            theirs = ".".join(str(versions["host"]["python"]).split(".")[:2])
            if theirs != ours:
                raise EnvironmentFailure(
                    f"The worker {quote(address)} is refused: it runs Python {printable(theirs)}, and this "
                    f"machine runs {ours}. Install the same Python there, or stop that worker."
                )
        self._checked_workers = set(workers)

    def _admit(self, address: str, found: Mapping[str, str]) -> None:
        if found != self._engine:
            differing = [
                f"{name} {found.get(name)} for our {ours}"
                for name, ours in self._engine.items()
                if found.get(name) != ours
            ]
            raise EnvironmentFailure(
                f"The worker {quote(address)} is refused, because its engine differs: it has "
                f"{listed(differing) if found else 'no canasta-sim that can play on a cluster'}. "
                "Install the same canasta-sim and Python there, or stop that worker."
            )

    def _look(self) -> None:
        """Workers come and go."""
        if time.monotonic() - self._looked_at > _LOOK_SECONDS:
            if self._client.status != "running":
                raise ConnectionError
            by_worker = self._client.nthreads(callback_timeout=3 * _CONNECT_SECONDS)
            if by_worker.keys() - self._checked_workers:
                self._check_pythons()
            threads = sum(by_worker.values())
            if not threads and not self._is_waiting:
                warnings.warn("The cluster has no worker. Waiting for one to join.", stacklevel=1)
            self._looked_at, self._is_waiting, self.threads = time.monotonic(), not threads, max(threads, 1)

    @contextlib.contextmanager
    def _contact(self) -> Iterator[None]:
        from distributed.client import ClosedClientError

        try:
            yield
        except (OSError, CancelledError, ClosedClientError):
            raise EnvironmentFailure(
                "The Dask scheduler no longer answers. Start it again, or leave out --cluster."
            ) from None

    def _submit(self, task: list[Chunk]) -> Any:
        packed, needed = self._packer.pack(task)
        for name in needed - self._sent.keys():  # As tasks, which outlive the workers that hold them.
            self._sent[name] = self._client.submit(bytes, self._packer.parcels[name], key=f"parcel-{name}")
        parcels = {name: self._sent[name] for name in needed}
        return self._client.submit(
            self._on_worker, self._engine, packed, parcels, key=f"games-{uuid.uuid4().hex}"
        )

    def _wait_until_done(self, task: list[Chunk], future: Any) -> None:
        """Wait without fetching: a timeout on `future.result` would also cancel a slow transfer."""
        began, has_warned = time.monotonic(), False
        self._look()
        while not future.done():
            time.sleep(_POLL_SECONDS)
            self._look()
            if self._is_waiting:
                began = time.monotonic()
            elif time.monotonic() - began > PATIENCE_SECONDS and not has_warned:
                has_warned, matchup = True, task[0].matchup
                warnings.warn(
                    f"A worker has spent {PATIENCE_SECONDS} seconds on a few games of "
                    f"{quote(matchup.first.label)} against {quote(matchup.second.label)}, from game "
                    f"{task[0].rotations.start * matchup.sides}. A strategy may be in an endless loop; the "
                    "worker's log names it. Press Ctrl-C to stop.",
                    stacklevel=1,
                )

    def _collect(self, task: list[Chunk], future: Any) -> list[tuple[Chunk, ChunkResult]]:
        from distributed import KilledWorker

        attempts = 1
        while True:
            self._wait_until_done(task, future)
            try:
                address, found, outcomes = future.result()
                break
            except KilledWorker:
                if attempts == _ATTEMPTS:
                    raise EnvironmentFailure(
                        "Workers keep dying on the same games. Check that they run the same Python as this "
                        "machine, and see their logs."
                    ) from None
                self._sent.clear()
                attempts, future = attempts + 1, self._submit(task)
            except (OSError, CancelledError):
                raise
            except Exception as error:
                raise EnvironmentFailure(
                    f"A worker could not play: {quote(repr(error), 300)}. It needs the same canasta-sim and "
                    "Python as this machine, and any library that a strategy imports."
                ) from None
        self._admit(address, found)
        if outcomes is None:
            for chunk in task:
                ChunkWorker().play(chunk)
            raise StrategyFailure(
                f"A strategy failed on the worker {quote(address)}, but not on this machine."
            )
        for chunk, outcome in zip(task, outcomes, strict=True):
            self._pacer.note(chunk, outcome)
        return list(zip(task, outcomes, strict=True))

    def results(self, stretches: Sequence[Chunk]) -> Iterator[tuple[Chunk, ChunkResult]]:
        waiting: collections.deque[tuple[list[Chunk], Any]] = collections.deque()
        tasks = self._pacer.tasks(stretches, self.threads)
        while True:
            with self._contact():
                while len(waiting) < _TASKS_A_THREAD * self.threads and (task := next(tasks, None)):
                    waiting.append((task, self._submit(task)))
                if not waiting:
                    return
                done = self._collect(*waiting.popleft())
            yield from done
