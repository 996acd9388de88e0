"""All that changes when games run in the interpreter, as with `--no-compile`, rather than as machine code.

This is the only module outside `simcore.jit` that asks which of the two is in force.
"""

import contextvars
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any, Literal, TypeVar

from simcore.jit import jit_enabled
from simcore.messages.errors import BadInput
from simcore.system.waiting import interruptibly

T = TypeVar("T")
Job = Literal[
    "games",
    "bench games",
    "check games",
    "parameter probes",
    "rollouts",
    "pilot rollouts",
    "equity batches",
    "equity deals",
    "trial rotations",
    "quiz hands",
]
# The interpreter plays only a few games a second, so by default it does very little of each job.
_INTERPRETED_SIZES: dict[Job, int] = {
    "games": 20,
    "bench games": 4,
    "check games": 1,
    "parameter probes": 0,
    "rollouts": 2,
    "pilot rollouts": 1,
    "equity batches": 1,
    "equity deals": 4,
    "trial rotations": 0,
    "quiz hands": 1,
}


def default_size(job: Job, usual: int) -> int:
    """Return how much of a job to do by default: the `usual` amount, or less in the interpreter."""
    return usual if jit_enabled() else _INTERPRETED_SIZES[job]


class InThisThread(Executor):
    """An executor that does each task at once in the caller's thread, where a debugger has the terminal."""

    def submit(self, work: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        done: Future[T] = Future()
        done.set_result(work(*arguments, **keywords))
        return done


class ThreadsWithContext(ThreadPoolExecutor):
    """A pool whose tasks see the context variables of whoever submits them, such as the progress listener."""

    def submit(self, work: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        return super().submit(contextvars.copy_context().run, work, *arguments, **keywords)


def thread_pool(threads: int) -> Executor:
    """Return a pool of this many threads. The interpreter gains nothing from threads, so it gets none."""
    return ThreadsWithContext(threads) if jit_enabled() else InThisThread()


def run_interruptibly(work: Callable[[], T]) -> T:
    """Return the result of work that plays games. Ctrl-C can interrupt it.

    Machine code does not notice Ctrl-C by itself, whereas the interpreter does.
    """
    return interruptibly(work) if jit_enabled() else work()


def refuse_cluster_if_interpreted() -> None:
    """Refuse to send games away when the user has asked to debug them here."""
    if not jit_enabled():
        raise BadInput("--no-compile plays in this process. Leave out --cluster, or --no-compile.")
