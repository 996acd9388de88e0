"""`Learner`, the protocol that a strategy follows to be trained by self-play, and its helpers.

Training goes in rounds, each of several batches of games. For each batch, the trainer:

1. calls `notebook` for arrays in which the strategy records what it sees;
2. plays the games, with the arrays that `tables` last returned;
3. calls `review`, which turns the record into training samples.

It then passes the samples of the whole round to `learn`. That runs while the next round is
being played, so a learner needs room for two rounds' records. The `place` of a batch numbers its
slot in that room.
"""

import contextlib
import contextvars
import dataclasses
import functools
import threading
import types
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from simcore.engine.table_rules import TableRules
from simcore.jit import Block
from simcore.jit.blocks import ArrayOf
from simcore.jit.compiler import Program, compiled_or_none
from simcore.messages.context import holding
from simcore.plugins.trained_file import Tables

Data = TypeVar("Data")
_learning_threads = contextvars.ContextVar("learning_threads", default=1)


class Deals(NamedTuple):
    """The deals of one batch of self-play, in order. Each array has one entry a deal."""

    marks: NDArray[np.int64]
    """What the strategy's array `mark` held when the deal ended, such as its number of records so far."""
    before: NDArray[np.int64]
    """Each side's total before the deal."""
    after: NDArray[np.int64]
    """Each side's total after the deal."""
    is_last: NDArray[np.int64]
    """1 if the deal ended its game, and else 0."""


class Learner(Protocol):
    """The class that a strategy's module names as its `LEARNER`.

    In its methods, `progress` is the fraction of the training that is done, from 0 to 1.

    A learner whose features have changed numbers their version in a class attribute `FEATURES`, which is
    otherwise 1. Its static method `upgrade(tables, version)` must then return an older net's arrays laid out
    for the present features.
    """

    state: dict[str, NDArray[Any]]
    """All that it has learned. A training that resumes fills these arrays in place."""

    def __init__(self, rules: TableRules, start: Tables | None, seed: int) -> None:
        """Begin to learn these rules, from the arrays in `start`, or from nothing if that is None."""

    def tables(self) -> Tables:
        """Return new arrays for the strategy's `Array`s, which hold what it has learned so far."""

    def notebook(self, place: int) -> Tables:
        """Return arrays to use for some of the strategy's `Scratch`es, one of which must be called `mark`.

        All seats share these arrays, and they are not cleared between the games of the batch.
        """

    def review(self, place: int, tables: Tables, deals: Deals, progress: float) -> Any:
        """Return the training samples of a batch played with `tables`, in any form that `learn` reads.

        The batch's `place` is not used again until `learn` has finished with these samples.
        """

    def learn(self, lessons: Sequence[Any], seed: int, progress: float) -> None:
        """Update `state` from one round. `lessons` holds what `review` returned for each of its batches."""


def run_compiled(function: Callable[[Data], None], data: Data) -> None:
    """Call `function(data)` as machine code. `data` is a dataclass whose fields are numbers and numpy arrays.

    The function gives its results by writing into those arrays.
    """
    _bound(function, data, numbers=0)()


def run_in_steps(function: Callable[[Data, int, int], None], data: Data, steps: int, parts: int) -> None:
    """Call `function(data, step, part)` as machine code for each part of each step. `data` is as in `run_compiled`.

    The parts of one step may run at once on the training's threads, so none may write what another uses. A step
    starts when the one before has ended. The result is then the same on any number of threads.
    """
    call = _bound(function, data, numbers=2)
    threads = min(_learning_threads.get(), parts)
    barrier = threading.Barrier(threads)

    def run_share(first_part: int) -> None:
        try:
            for step in range(steps):
                for part in range(first_part, parts, threads):
                    call(step, part)
                barrier.wait()
        except threading.BrokenBarrierError:
            return  # Another thread has failed, and raises its error.
        except BaseException:
            barrier.abort()
            raise

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(run_share, range(threads)))


def learning_on(threads: int) -> contextlib.AbstractContextManager[None]:
    """Let `run_in_steps` use this many threads."""
    return holding(_learning_threads, threads)


def _bound(function: Callable[..., None], data: Any, numbers: int) -> Callable[..., Any]:
    """Return the function, compiled if it may be, with `data` as its first argument. It takes `numbers` more."""
    values = {field.name: getattr(data, field.name) for field in dataclasses.fields(data)}
    block_class: Any = _block_class(tuple((name, _field_type(value)) for name, value in values.items()))
    machine_code = compiled_or_none(lambda: _machine_code(function, block_class, numbers))
    if machine_code:
        return functools.partial(machine_code, block_class(**values))
    return functools.partial(function, data)


@functools.lru_cache(maxsize=32)
def _machine_code(
    function: Callable[..., None], block_class: type[Block], numbers: int
) -> Callable[..., int]:
    return Program(function, "the training", (block_class, *[int] * numbers))


def _field_type(value: Any) -> Any:
    """Return the type of the `Block` field that can hold this number or array."""
    if not isinstance(value, np.ndarray):
        return float if isinstance(value, float) else int
    if not value.flags.c_contiguous:
        raise TypeError("run_compiled needs contiguous arrays")
    return ArrayOf(value.dtype.name, value.ndim, value.flags.writeable)


@functools.cache
def _block_class(fields: tuple[tuple[str, Any], ...]) -> type[Block]:
    """Return a `Block` class with these fields, which compiled code takes in place of a dataclass."""
    return types.new_class("Data", (Block,), {"read_only": True, "fields": dict(fields)})
